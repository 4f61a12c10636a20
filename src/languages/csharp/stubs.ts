// The collections of .NET, as far as a project's own values pass through them. LINQ's extensions stand as members.
const kinds = (names: string, parameters: string, base: string): string =>
  names.replace(/\w+/g, (name) => `interface ${name}<${parameters}> : ${base}<${parameters}> {}`);

/** One declaration for each of the names, which takes the place of `#`. */
const members = (names: string, declaration: string): string =>
  names.replace(/\w+/g, (name) => declaration.replace("#", name));

export const STUBS: Readonly<Record<string, string>> = {
  "": `
    class String { static string Empty; ${members("Format Substring Replace ToLowerInvariant ToUpperInvariant Trim", "string #(params object[] a);")} }
    class StringBuilder { ${members("Append AppendLine AppendFormat", "StringBuilder #(params object[] a);")} }
    ${members("TextWriter StringWriter StreamWriter Console Type", "class # {}")}
    interface IEnumerable<T> {
      ${members("First FirstOrDefault Last LastOrDefault Single SingleOrDefault MinBy MaxBy Find FindLast", "T #(Func<T, object> f = null);")}
      ${members("Where SkipWhile TakeWhile OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy FindAll", "IEnumerable<T> #(Func<T, object> f);")}
      ${members("ToList ToArray ToHashSet Reverse Distinct AsEnumerable AsReadOnly AsSpan Skip Take Concat Except Union Slice", "List<T> #(object a = null, object b = null);")}
      ${members("Any All Sum Exists TrueForAll FindIndex RemoveAll ForEach GroupBy", "void #(Func<T, object> f = null);")}
      ${members("Select ConvertAll", "IEnumerable<U> #<U>(Func<T, U> f);")}
      ${members("OfType Cast", "IEnumerable<U> #<U>();")}
      ${members("Pop Peek Dequeue", "T #();")}
      IEnumerable<U> SelectMany<U>(Func<T, IEnumerable<U>> f); T ElementAt(int at); int Count { get; } int Length { get; } void Sort(Func<T, T, int> f = null);
      void ToDictionary(Func<T, object> key, Func<T, object> value = null); }
    ${kinds(
      `array ICollection IReadOnlyCollection IList IReadOnlyList List HashSet ISet Queue Stack Collection ReadOnlyCollection
      ImmutableArray ImmutableList Span ReadOnlySpan`,
      "T",
      "IEnumerable",
    )}
    interface IDictionary<K, V> { List<V> Values { get; } bool TryGetValue(K key, out V value); V GetValueOrDefault(K key); }
    ${kinds("IReadOnlyDictionary Dictionary SortedDictionary ConcurrentDictionary ImmutableDictionary", "K, V", "IDictionary")}`,
};
