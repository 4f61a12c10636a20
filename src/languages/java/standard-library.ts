// What the JDK has, up to version 25.
import { wordSet } from "../../base/text.ts";
import { knownBases, knownMembers } from "../../syntax/library-bases.ts";

export const OF_EVERY_OBJECT = wordSet(
  "equals hashCode toString getClass clone finalize notify notifyAll wait compareTo close run",
);

export const OF_ENUMS = wordSet("name ordinal values valueOf getDeclaringClass describeConstable");

export const JAVA_LANG =
  wordSet(`Appendable AutoCloseable Boolean Byte Character CharSequence Class ClassLoader ClassValue Cloneable Comparable
  Deprecated Double Enum Float FunctionalInterface IO InheritableThreadLocal Integer Iterable Long Math Module ModuleLayer Number Object
  Override Package Process ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue
  SecurityManager Short StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread
  ThreadDeath ThreadGroup ThreadLocal Throwable Void _ super this`);

export const inherits = knownBases({
  "Serializable Cloneable Comparable RandomAccess (?:Auto)?Closeable Runnable EventListener": "",
  Flushable: "flush",
  Appendable: "append",
  Iterable: "iterator forEach spliterator",
  Iterator: "hasNext next remove forEachRemaining",
  "Throwable Error (?:Runtime|IO|IllegalArgument|IllegalState|UnsupportedOperation)?Exception": `getMessage getCause initCause
    getLocalizedMessage printStackTrace fillInStackTrace getStackTrace setStackTrace addSuppressed getSuppressed`,
});

const SEQUENCES = String.raw`(?:Abstract)?Collection \w*List \w*Set \w*Queue \w*Deque Vector Stack`;
const MAPS =
  "(?:Linked|Identity|Weak)?HashMap (?:Abstract|Sorted|Navigable|Tree|Enum|Concurrent|ConcurrentSkipList)?Map Hashtable";
const TEXTS = "String CharSequence StringBu(?:ilder|ffer)";

/** A family has one list, since a stub may give the family's base where the JDK gives a subtype. */
export const standardMembers = knownMembers({
  [`Object ${TEXTS} ${SEQUENCES} ${MAPS} Entry (?:List)?Iterator Optional Stream`]:
    "0: hashCode toString getClass clone finalize notify notifyAll 1: equals 2: wait",
  [TEXTS]: "0: length isEmpty chars codePoints 1: charAt 2: subSequence compare 4: getChars",
  "String StringBu(?:ilder|ffer)":
    "1: codePointAt codePointBefore compareTo 2: codePointCount offsetByCodePoints substring lastIndexOf 3: indexOf",
  String: `format formatted join CASE_INSENSITIVE_ORDER 0: describeConstable intern isBlank lines strip stripIndent stripLeading
    stripTrailing toCharArray translateEscapes trim 1: compareToIgnoreCase concat contains contentEquals endsWith equalsIgnoreCase
    indent matches repeat resolveConstantDesc toLowerCase toUpperCase transform 2: replace replaceAll replaceFirst split
    splitWithDelimiters startsWith 3: copyValueOf valueOf 4: getBytes 5: regionMatches`,
  "StringBu(?:ilder|ffer)": `0: capacity reverse trimToSize 1: appendCodePoint deleteCharAt ensureCapacity setLength
    2: delete repeat setCharAt 3: append replace 4: insert`,
  [SEQUENCES]: `of 0: capacity clear comparator descendingIterator descendingSet element elements empty first firstElement getFirst
    getLast getMap getMappedValue isEmpty iterator last lastElement parallelStream peek peekFirst peekLast pollFirst pollLast pop
    remainingCapacity removeAllElements removeFirst removeLast reversed size spliterator stream take trimToSize 1: addAllAbsent
    addElement addFirst addIfAbsent addLast allOf ceiling complementOf contains containsAll copyInto copyOf elementAt ensureCapacity
    floor forEach get higher listIterator lower newHashSet newLinkedHashSet noneOf offerFirst offerLast push put remove removeAll
    removeElement removeElementAt removeFirstOccurrence removeIf removeLastOccurrence replaceAll retainAll search setSize sort toArray
    2: add addAll drainTo headSet indexOf insertElementAt lastIndexOf poll range removeRange set setElementAt subList tailSet
    3: offer 4: subSet`,
  [MAPS]: `of
    ofEntries Entry SimpleEntry SimpleImmutableEntry 0: clear comparator descendingKeySet descendingMap elements entrySet
    firstEntry firstKey isEmpty keySet keys lastEntry lastKey navigableKeySet pollFirstEntry pollLastEntry reversed
    sequencedEntrySet sequencedKeySet sequencedValues size values 1: ceilingEntry ceilingKey contains containsKey containsValue copyOf
    floorEntry floorKey forEach get higherEntry higherKey lowerEntry lowerKey newHashMap newLinkedHashMap newWeakHashMap putAll
    replaceAll 2: compute computeIfAbsent computeIfPresent entry getOrDefault headMap put putFirst putIfAbsent putLast remove
    tailMap 3: merge replace 4: subMap`,
  Entry: "0: getKey getValue 1: setValue comparingByKey comparingByValue copyOf",
  "(?:List)?Iterator":
    "0: hasNext next remove hasPrevious previous nextIndex previousIndex 1: forEachRemaining add set",
  Optional: `0: empty get isEmpty isPresent stream 1: filter flatMap ifPresent map of ofNullable or orElse orElseGet orElseThrow
    2: ifPresentOrElse`,
  Stream: `of Builder 0: builder close count distinct empty findAny findFirst isParallel iterator parallel sequential spliterator toList
    unordered 1: allMatch anyMatch dropWhile filter flatMap flatMapToDouble flatMapToInt flatMapToLong forEach forEachOrdered gather
    generate limit map mapMulti mapMultiToDouble mapMultiToInt mapMultiToLong mapToDouble mapToInt mapToLong max min noneMatch
    ofNullable onClose peek skip sorted takeWhile toArray 2: concat 3: collect iterate reduce`,
});
