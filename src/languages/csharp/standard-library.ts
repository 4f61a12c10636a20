// What .NET and the usual test libraries give to a project's own types.
import { wordSet } from "../../base/text.ts";
import { knownBases, knownMembers } from "../../syntax/library-bases.ts";

export const OF_EVERY_OBJECT =
  wordSet(`Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals HasFlag CompareTo GetTypeCode
  Dispose DisposeAsync Deconstruct PrintMembers EqualityContract ConfigureAwait TryFormat HasValue GetValueOrDefault`);

const SEQUENCES = "I(?:ReadOnly)?(?:Enumerable|Collection|List|Dictionary)";

const LINQ = `Aggregate AggregateBy All Any Append AsEnumerable AsParallel AsQueryable Average Cast Chunk Concat CountBy DefaultIfEmpty
    Distinct DistinctBy ElementAt ElementAtOrDefault Except ExceptBy First FirstOrDefault GroupBy GroupJoin Index Intersect
    IntersectBy Join Last LastOrDefault LeftJoin LongCount Max MaxBy Min MinBy OfType Order OrderBy OrderByDescending
    OrderDescending Prepend Reverse RightJoin Select SelectMany SequenceEqual Shuffle Single SingleOrDefault Skip SkipLast
    SkipWhile Sum Take TakeLast TakeWhile ToArray ToAsyncEnumerable ToDictionary ToFrozenDictionary ToFrozenSet ToHashSet
    ToImmutableArray ToImmutableDictionary ToImmutableHashSet ToImmutableList ToImmutableSortedDictionary ToImmutableSortedSet
    ToList ToLookup ToObservable TryGetNonEnumeratedCount Union UnionBy Where Zip`;

export const inherits = knownBases({
  "I(?:Async)?Disposable IEquatable IComparable I(?:Span)?Formattable": "",
  ICloneable: "Clone",
  "I(?:Equality)?Comparer": "Compare",
  IEnumerator: "Current MoveNext Reset",
  IFormatProvider: "GetFormat",
  [`${SEQUENCES} List`]: `GetEnumerator Count Add Remove Clear Contains CopyTo IsReadOnly IndexOf Insert RemoveAt Keys Values
    ContainsKey TryGetValue TryAdd IsFixedSize IsSynchronized SyncRoot AddRange InsertRange AsReadOnly ${LINQ}`,
  List: `Capacity BinarySearch ConvertAll EnsureCapacity Exists Find FindAll FindIndex FindLast FindLastIndex ForEach GetRange
    LastIndexOf RemoveAll RemoveRange Slice Sort TrimExcess TrueForAll Enumerator`,
  "(?:InvalidOperation|Application)?Exception": `Message InnerException StackTrace Data Source HResult HelpLink TargetSite
    GetBaseException GetObjectData SerializeObjectState`,
  Attribute: "TypeId Match IsDefaultAttribute IsDefined GetCustomAttribute GetCustomAttributes",
  EventArgs: "Empty",
  IBufferWriter: "Advance GetMemory GetSpan Write",
});

const WRITERS = "(?:Text|String|Stream)Writer";
const NUMBERS = "bool char s?byte u?short u?int u?long float double decimal";
const COLLECTIONS = `array ${SEQUENCES} List Dictionary HashSet`;

/** As of .NET 10. */
export const standardMembers = knownMembers({
  [`object [sS]tring StringBuilder ${WRITERS} ${NUMBERS} ${COLLECTIONS}`]:
    "0: GetType 2: GetHashCode ReferenceEquals ToString 3: Equals",
  "[sS]tring": `${LINQ} Compare CompareOrdinal Concat Create Empty Format Join Length Split Trim TrimEnd TrimStart 1: Clone Copy
    EnumerateRunes GetEnumerator GetPinnableReference GetTypeCode Intern IsInterned IsNormalized IsNullOrEmpty IsNullOrWhiteSpace
    Normalize ReplaceLineEndings ToLower ToLowerInvariant ToUpper ToUpperInvariant TryCopyTo 2: AsMemory AsSpan CompareTo Contains
    Count Insert PadLeft PadRight Remove Substring ToCharArray 3: EndsWith IndexOfAny LastIndexOfAny StartsWith 4: CopyTo IndexOf
    LastIndexOf Replace`,
  StringBuilder: `AppendFormat AppendJoin Capacity Length MaxCapacity 1: Clear EnsureCapacity GetChunks 2: AppendLine Remove
    3: Append 4: CopyTo Insert Replace`,
  [WRITERS]: `AutoFlush BaseStream Encoding FormatProvider NewLine Null Write WriteLine CreateBroadcasting 1: Close ConfigureAwait Dispose
    DisposeAsync Flush FlushAsync GetStringBuilder Synchronized 3: WriteAsync WriteLineAsync`,
  [NUMBERS]: "... CompareTo Parse TryParse TryFormat MaxValue MinValue",
  [COLLECTIONS]: `... ${LINQ} Count Clear Length Values 0: GetEnumerator 1: ContainsKey RemoveAt 2: AddRange Insert TryAdd
    TryGetValue 3: Contains Remove`,
  Type: `... FullName BaseType GetMethod GetMethods GetProperty GetProperties GetField GetFields GetConstructor GetInterfaces
    GetGenericArguments GetGenericTypeDefinition MakeGenericType IsAssignableFrom IsGenericType GetCustomAttributes`,
  Console: "... Write WriteLine ReadLine ReadKey",
});

/** Libraries whose extension methods for any value are known, by their namespaces. */
const EXTENSIONS: readonly (readonly [namespace: RegExp, names?: RegExp])[] = [
  [/^(?:System|Microsoft|NUnit|Xunit|BenchmarkDotNet|Moq|Newtonsoft|Serilog|Verify\w+)\b/],
  [/^Shouldly\b/, /^Should/],
  [/^(?:Fluent|Awesome)Assertions\b/, /^(?:Should|As|Invoking|Awaiting|Enumerating|Monitor|ExecutionTime)/],
  [/^FakeItEasy\b/, /^(?:Must|Returns|Throws|Invokes|Assigns|Calls|DoesNothing)/],
  [/^NSubstitute\b/, /^(?:Returns|Received|DidNotReceive|When|Throws|Clear|Configure|AndDoes)/],
];

/** Of those, the ones that extend strings and collections. */
const OF_STANDARD_TYPES =
  /^(?:Microsoft|Newtonsoft|Serilog|Verify|System\.(?:Reactive|CommandLine|Data|Management))/;

/** Whether a library's namespace may have an extension method of this name: for a standard type, or else for any. */
export function mayExtend(namespace: string, name: string, isStandard = false): boolean {
  const known = EXTENSIONS.find(([pattern]) => pattern.test(namespace));
  return !known || known[1]?.test(name) === true || (isStandard && OF_STANDARD_TYPES.test(namespace));
}
