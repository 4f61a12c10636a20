// The standard library's containers, as far as a project's own values pass through them. Every iterator is an `IntoIter`.
const kinds = (names: string, parameters: string, base: string): string =>
  names.replace(/\w+/g, (name) => `trait ${name}<${parameters}>: ${base}<${parameters}> {}`);

/** One signature for each of the names. */
const methods = (names: string, signature: string): string =>
  names.replace(/\w+/g, (name) => `fn ${name}${signature};`);

export const STUBS: Readonly<Record<string, string>> = {
  "": `
    trait Option<T> {
      ${methods("as_ref as_mut as_deref as_deref_mut cloned copied take ok", "(self) -> Option<T>")}
      ${methods("or or_else ok_or ok_or_else map_err replace", "(self, other: _) -> Option<T>")}
      ${methods("filter inspect", "(self, f: fn(T)) -> Option<T>")} ${methods("is_some_and is_none_or is_ok_and", "(self, f: fn(T))")}
      ${methods("insert get_or_insert get_or_insert_with", "(self, value: _) -> T")}
      ${methods("map_or map_or_else", "<U>(self, default: _, f: fn(T) -> U) -> U")}
      ${methods("iter iter_mut into_iter", "(self) -> IntoIter<T>")}
      fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>; }
    ${kinds("Result LockResult", "T", "Option")}
    trait array<T> {
      ${methods("iter iter_mut into_iter", "(self) -> IntoIter<T>")}
      ${methods("first last first_mut last_mut pop pop_front pop_back front back front_mut back_mut peek", "(self) -> Option<T>")}
      ${methods("as_slice as_mut_slice to_vec", "(self) -> Vec<T>")}
      ${methods("windows chunks chunks_exact", "(self, size: usize) -> IntoIter<Vec<T>>")}
      ${methods("retain retain_mut sort_by_key sort_unstable_by_key dedup_by_key binary_search_by partition_point", "(self, f: fn(T))")}
      ${methods("sort_by sort_unstable_by dedup_by", "(self, f: fn(T, T))")}
      fn drain(self, range: _) -> IntoIter<T>; fn swap_remove(self, at: usize) -> T; }
    ${kinds("Vec VecDeque HashSet BTreeSet BinaryHeap", "T", "array")}
    trait HashMap<K, V> {
      ${methods("get get_mut remove", "(self, key: _) -> Option<V>")}
      ${methods("values values_mut into_values", "(self) -> IntoIter<V>")}
      ${methods("iter iter_mut into_iter drain", "(self) -> IntoIter<(K, V)>")}
      fn insert(self, key: _, value: _) -> Option<V>; fn entry(self, key: _) -> Entry<V>; fn retain(self, f: fn(K, V)); }
    ${kinds("BTreeMap", "K, V", "HashMap")}
    trait Entry<V> { ${methods("or_insert or_insert_with", "(self, value: _) -> V")} fn or_default(self) -> V; }
    trait IntoIter<T> {
      ${methods("into_iter rev cloned copied peekable by_ref fuse cycle", "(self) -> IntoIter<T>")}
      ${methods("skip take step_by chain", "(self, other: _) -> IntoIter<T>")}
      ${methods("filter skip_while take_while inspect", "(self, f: fn(T)) -> IntoIter<T>")}
      ${methods("next next_back last peek min max", "(self) -> Option<T>")}
      ${methods("find min_by_key max_by_key next_if", "(self, f: fn(T)) -> Option<T>")}
      ${methods("min_by max_by reduce", "(self, f: fn(T, T)) -> Option<T>")}
      ${methods("all any for_each try_for_each position rposition flat_map partition", "(self, f: fn(T))")}
      ${methods("filter_map map_while", "<U>(self, f: fn(T) -> Option<U>) -> IntoIter<U>")}
      fn map<U>(self, f: fn(T) -> U) -> IntoIter<U>; fn find_map<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
      fn nth(self, n: usize) -> Option<T>; fn enumerate(self) -> IntoIter<(usize, T)>;
      fn zip<U>(self, other: IntoIter<U>) -> IntoIter<(T, U)>; fn fold<B>(self, first: B, f: fn(B, T)) -> B; }
    trait RefCell<T> { ${methods("borrow borrow_mut get get_mut into_inner take", "(self) -> T")} }
    ${kinds("Cell", "T", "RefCell")}
    trait Mutex<T> { ${methods("lock try_lock read write", "(self) -> LockResult<T>")} }
    ${kinds("RwLock", "T", "Mutex")}
    trait String {}
    trait Weak<T> { fn upgrade(self) -> Option<T>; }`,
};
