// What .NET and the usual test libraries give to a project's own types.
import { wordSet } from "../../base/text.ts";
import { knownBases } from "../../syntax/library-bases.ts";

export const OF_EVERY_OBJECT =
  wordSet(`Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals HasFlag CompareTo GetTypeCode
  Dispose DisposeAsync Deconstruct PrintMembers EqualityContract ConfigureAwait TryFormat HasValue GetValueOrDefault`);

const SEQUENCES = "I(?:ReadOnly)?(?:Enumerable|Collection|List|Dictionary)";

export const inherits = knownBases({
  "I(?:Async)?Disposable IEquatable IComparable I(?:Span)?Formattable": "",
  ICloneable: "Clone",
  "I(?:Equality)?Comparer": "Compare",
  IEnumerator: "Current MoveNext Reset",
  IFormatProvider: "GetFormat",
  [`${SEQUENCES} List`]: `GetEnumerator Count Add Remove Clear Contains CopyTo IsReadOnly IndexOf Insert RemoveAt Keys Values
    ContainsKey TryGetValue TryAdd IsFixedSize IsSynchronized SyncRoot AddRange InsertRange AsReadOnly
    Aggregate AggregateBy All Any Append AsEnumerable AsParallel AsQueryable Average Cast Chunk Concat CountBy DefaultIfEmpty
    Distinct DistinctBy ElementAt ElementAtOrDefault Except ExceptBy First FirstOrDefault GroupBy GroupJoin Index Intersect
    IntersectBy Join Last LastOrDefault LeftJoin LongCount Max MaxBy Min MinBy OfType Order OrderBy OrderByDescending
    OrderDescending Prepend Reverse RightJoin Select SelectMany SequenceEqual Shuffle Single SingleOrDefault Skip SkipLast
    SkipWhile Sum Take TakeLast TakeWhile ToArray ToAsyncEnumerable ToDictionary ToFrozenDictionary ToFrozenSet ToHashSet
    ToImmutableArray ToImmutableDictionary ToImmutableHashSet ToImmutableList ToImmutableSortedDictionary ToImmutableSortedSet
    ToList ToLookup ToObservable TryGetNonEnumeratedCount Union UnionBy Where Zip`,
  List: `Capacity BinarySearch ConvertAll EnsureCapacity Exists Find FindAll FindIndex FindLast FindLastIndex ForEach GetRange
    LastIndexOf RemoveAll RemoveRange Slice Sort TrimExcess TrueForAll Enumerator`,
  "(?:InvalidOperation|Application)?Exception": `Message InnerException StackTrace Data Source HResult HelpLink TargetSite
    GetBaseException GetObjectData SerializeObjectState`,
  Attribute: "TypeId Match IsDefaultAttribute IsDefined GetCustomAttribute GetCustomAttributes",
  EventArgs: "Empty",
});

/** Libraries whose extension methods for any value are known, by their namespaces. */
const EXTENSIONS: readonly (readonly [namespace: RegExp, names?: RegExp])[] = [
  [/^(?:System|Microsoft|NUnit|Xunit|BenchmarkDotNet|Moq|Newtonsoft|Serilog|Verify\w+)\b/],
  [/^Shouldly\b/, /^Should/],
  [/^(?:Fluent|Awesome)Assertions\b/, /^(?:Should|As|Invoking|Awaiting|Enumerating|Monitor|ExecutionTime)/],
  [/^NSubstitute\b/, /^(?:Returns|Received|DidNotReceive|When|Throws|Clear|Configure|AndDoes)/],
];

/** Whether a library's namespace may have an extension method of this name for a type that it does not know. */
export function mayExtendAnything(namespace: string, name: string): boolean {
  const known = EXTENSIONS.find(([pattern]) => pattern.test(namespace));
  return !known || known[1]?.test(name) === true;
}
