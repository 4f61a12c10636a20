// What the standard library, and the crates that most projects use, give to a project's own types.
import { wordSet } from "../../base/text.ts";
import { knownBases, knownMembers } from "../../syntax/library-bases.ts";

export const PRELUDE =
  wordSet(`Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce Box ToOwned Clone PartialEq PartialOrd
  Eq Ord AsRef AsMut Into From Default Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator Option Some None Result Ok Err
  String ToString Vec TryFrom TryInto FromIterator Future IntoFuture drop size_of size_of_val align_of align_of_val Self _
  else in move ref dyn std core alloc bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize`);

/** What derived traits, blanket impls and pointers give to any type. */
export const OF_TRAITS =
  wordSet(`clone clone_from clone_into to_owned to_string into try_into from try_from borrow borrow_mut as_ref as_mut type_id
  eq ne cmp partial_cmp lt le gt ge max min clamp hash hash_slice fmt default deref deref_mut into_iter source description cause
  serialize deserialize as_ptr get_mut get_ref downcast downcast_ref downcast_mut is get_unchecked_mut map_unchecked_mut
  is_null cast cast_mut cast_const`);

export const inherits = knownBases({
  [`Debug Display Clone Copy Default Drop (?:Partial)?(?:Eq|Ord) Hash (?:Try)?From Into As(?:Ref|Mut) Borrow(?:Mut)? Send Sync
    Sized Unpin (?:Ref)?UnwindSafe (?:Std)?Error Serialize Deserialize (?:Lower|Upper)Hex`]: "",
  FromStr: "from_str Err",
  "Sum Product": "sum product",
  Format: "format",
  Archive: "Archived Resolver resolve",
  FromIterator: "from_iter",
  IntoIterator: "Item IntoIter",
  Extend: "extend",
  "Index(?:Mut)?": "index index_mut Output",
  Arbitrary: "arbitrary arbitrary_take_rest size_hint",
  "(?:Add|Sub|Mul|Div|Rem|Neg|Not|Bit(?:And|Or|Xor))(?:Assign)?": `Output add sub mul div rem neg not bitand bitor bitxor
    add_assign sub_assign mul_assign div_assign rem_assign bitand_assign bitor_assign bitxor_assign`,
  "(?:DoubleEnded|ExactSize|Fused)?Iterator": `Item next size_hint count last nth step_by chain zip map for_each filter filter_map
    enumerate peekable skip_while take_while map_while skip take scan flat_map flatten fuse inspect by_ref collect partition
    try_fold try_for_each fold reduce all any find find_map position rposition max_by_key max_by min_by_key min_by rev unzip
    copied cloned cycle sum product is_sorted is_sorted_by is_sorted_by_key next_back nth_back rfold try_rfold rfind len`,
});

/** Derives that declare no type. */
export const ONLY_IMPLEMENTS = wordSet(
  "Parser Args Subcommand ValueEnum JsonSchema EnumString FromPrimitive ToPrimitive Pod Zeroable Encode Decode Deref DerefMut",
);

/** As of Rust 1.95. */
export const standardMembers = knownMembers({
  "Option Result": `${[...OF_TRAITS].join(" ")} and and_then as_deref as_deref_mut as_mut_slice as_pin_mut as_pin_ref as_slice cloned
    copied err expect expect_err filter flatten flatten_mut flatten_ref get_or_insert get_or_insert_default get_or_insert_with
    get_or_try_insert_with insert inspect inspect_err into_err into_flat_iter into_ok is_err is_err_and is_none is_none_or is_ok
    is_ok_and is_some is_some_and iter iter_mut map map_err map_or map_or_default map_or_else ok ok_or ok_or_else or or_else reduce
    replace take take_if transpose unwrap unwrap_err unwrap_err_unchecked unwrap_or unwrap_or_default unwrap_or_else
    unwrap_unchecked unzip xor zip zip_with branch report set project read write`,
  "array Vec VecDeque (?:Hash|BTree)(?:Set|Map)": `... is_empty contains contains_key insert remove clear extend extend_from_slice
    iter_mut into_iter get_mut first drain retain reserve truncate split_at starts_with ends_with as_slice to_vec entry values`,
  "primitive str String": `... is_empty contains starts_with ends_with strip_prefix strip_suffix push_str to_string to_owned as_str
    as_bytes as_ref chars bytes lines split parse replace trim_start trim_end to_lowercase to_uppercase checked_add checked_sub`,
  IntoIter:
    "... collect filter filter_map flat_map for_each enumerate into_iter cloned copied chain count position peekable",
});

/** Macros of libraries that declare no name but those which they are given. */
export const PLAIN_MACROS =
  wordSet(`assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne print println eprint eprintln write writeln format
  format_args vec dbg matches panic todo unimplemented unreachable stringify concat cfg line file env include_str include_bytes
  compile_error thread_local lazy_static cfg_if doc_comment doctest bitflags macro_rules`);

/** The standard library's macros, and the logging ones that every project has, evaluate their arguments as they stand. */
export const TAKE_EXPRESSIONS =
  /^(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format(?:_args)?|vec|dbg|matches|panic|todo|unimplemented|unreachable|trace|debug|info|warn|error)$/;
