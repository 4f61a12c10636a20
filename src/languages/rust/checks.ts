import { wordSet } from "../../base/text.ts";
import type { CheckedProject, DeclaredType, Miss } from "../../model/checks.ts";
import { plainRules } from "../../syntax/plain-rules.ts";

const PRELUDE =
  wordSet(`Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce Box ToOwned Clone PartialEq PartialOrd
  Eq Ord AsRef AsMut Into From Default Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator Option Some None Result Ok Err
  String ToString Vec TryFrom TryInto FromIterator Future IntoFuture drop size_of size_of_val align_of align_of_val Self _
  else in move ref dyn std core alloc bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize`);
/** What derived traits, blanket impls and pointers give to any type. */
const OF_TRAITS =
  wordSet(`clone clone_from clone_into to_owned to_string into try_into from try_from borrow borrow_mut as_ref as_mut type_id
  eq ne cmp partial_cmp lt le gt ge max min clamp hash hash_slice fmt default deref deref_mut into_iter source description cause
  serialize deserialize as_ptr get_mut get_ref downcast downcast_ref downcast_mut is`);
const PLAIN_TRAITS =
  /^(?:.*[.:])?(?:Debug|Display|Clone|Copy|Default|Drop|(?:Partial)?(?:Eq|Ord)|Hash|(?:Try)?From(?:Str|Iterator)?|Into|As(?:Ref|Mut)|Borrow|Send|Sync|Error|Serialize|Deserialize|IntoIterator|Index(?:Mut)?)$/;

export const checks = plainRules({
  declarations: {
    plainBases: PLAIN_TRAITS,
    predeclared: PRELUDE,
    isImplicit: (name, types) => types.length > 0 && OF_TRAITS.has(name),
    // A macro's name, a label of an argument to one, or a name that a pattern in one binds.
    isUnchecked: ({ start, name }, text) =>
      /^\s*(?:!(?!=)|=[^=>])/.test(text.slice(start + name.length, start + name.length + 3)) &&
      text[start - 1] !== ".",
    excuse(miss, project, types) {
      const { sought, name, path, isCount } = miss;
      if (sought === "member") return isCount ? undefined : excuseMember(miss, project, types);
      const text = project.text(path) ?? "";
      if (isBoundInMacro(text, name)) return "a macro may bind it";
      if (
        sought === "export" &&
        project
          .filesMentioning(name)
          .some((each) => new RegExp(`(?:macro_rules!|\\bmod)\\s*${name}\\b`).test(project.text(each) ?? ""))
      )
        return "it is a macro, or a module of another crate root";
      // A derive may declare more types beside its own.
      return !miss.isSlip && /^\p{Lu}/u.test(name) && hasOtherDerives(text)
        ? "a derive may declare it"
        : undefined;
    },
  },
});

function excuseMember(
  { name, path, reference, isSlip }: Miss,
  project: CheckedProject,
  types: readonly DeclaredType[],
): string | undefined {
  const declares = new RegExp(`\\b(?:fn|const|type)\\s+${name}\\b`);
  const other = project.filesMentioning(name).find((each) => declares.test(project.text(each) ?? ""));
  if (other) return `an impl in ${other} may give it`;
  if (isSlip) return undefined;
  for (const { file, start, header, name: typeName } of types) {
    const text = project.text(file.path) ?? "";
    if (file.module.isDynamic || hasOtherDerives(text.slice(start, header.start)))
      return `a macro may add it to ${typeName}`;
    const implemented = new RegExp(
      `\\b(?:Deref|Iterator|Read|Write)\\s+for\\s+${typeName}\\b|\\w!\\s*[({[][^;]*?\\bimpl\\b[^{]*\\b${typeName}\\b`,
    );
    if (project.filesMentioning(typeName).some((each) => implemented.test(project.text(each) ?? "")))
      return `a trait may give it to ${typeName}`;
  }
  const extension =
    reference?.kind === "call"
      ? /^\s*use (?!crate|self|super|std|core)[^;]*(?:Ext\b|\*)/m.exec(project.text(path) ?? "")
      : null;
  return extension ? "a library's trait may give it" : undefined;
}

function hasOtherDerives(text: string): boolean {
  const derived = [...text.matchAll(/\bderive\(([^)]*)\)/g)].flatMap(
    ([, names = ""]) => names.match(/[\w:]+/g) ?? [],
  );
  return derived.some((name) => !PLAIN_TRAITS.test(name));
}

/** In a pattern or a closure among a macro's tokens, or as the first thing that one is given. */
function isBoundInMacro(text: string, name: string): boolean {
  return new RegExp(
    `\\w!\\s*[({[][^;]*?(?:\\|[^|;]*\\b${name}\\b[^|;]*\\||\\b(?:let|for|static|ref|struct|fn|enum|const|mut)\\b[^=;]*\\b${name}\\b|\\b${name}\\b[^;]*?(?:=>| if ))`,
  ).test(text);
}
