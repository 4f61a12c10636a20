// The names that every Kotlin file sees without an import.
import { wordSet } from "../../base/text.ts";
import { knownBases, knownMembers } from "../../syntax/library-bases.ts";

/** What any value, data class, enum or serializable class has. */
export const MEMBERS_OF_ANY =
  /^(?:equals|hashCode|toString|let|run|apply|also|to|takeIf|takeUnless|runCatching|javaClass|copy|component\d+|name|ordinal|entries|values|valueOf|compareTo|coerce\w+|rangeTo|declaringJavaClass|serializer|invoke|java|kotlin|isInitialized|unsafeCast|asDynamic|Companion)$/;

export const inherits = knownBases({
  "Any Serializable Cloneable RandomAccess Comparable": "clone rangeUntil",
  "(?:Auto)?Closeable": "close use",
  Flushable: "flush",
  "Read(?:Only|Write)Property PropertyDelegateProvider": "getValue setValue provideDelegate",
  Runnable: "run",
  "Throwable Error (?:Runtime|IO|IllegalArgument|IllegalState|UnsupportedOperation)?Exception": `message cause initCause stackTrace
    localizedMessage printStackTrace fillInStackTrace addSuppressed suppressed suppressedExceptions stackTraceToString`,
  Appendable: "append appendLine appendRange",
  "(?:Readable|Writable)?ByteChannel": "read write isOpen close use",
});

const LISTS = "Array Iterable Sequence (?:Mutable)?(?:Collection|List|Set) ArrayList";
const NUMBERS = "Char Boolean Byte Short Int Long Float Double";

export const standardMembers = knownMembers({
  [`String ${NUMBERS} ${LISTS}`]: "... toString equals hashCode",
  [`String ${NUMBERS}`]: "toInt toLong toFloat toDouble toByte compareTo",
  [`String ${LISTS}`]: "isEmpty isNotEmpty contains indexOf lastIndexOf first filter forEach toList",
  String:
    "length startsWith endsWith substring replace split repeat lowercase uppercase isBlank trimIndent toByteArray",
  [LISTS]: "addAll remove removeAt clear flatMap mapNotNull joinToString firstOrNull iterator toTypedArray",
});

/** Packages that have no extension for a type of the project's own, unless it extends one of theirs. */
export const EXTENDS_ONLY_ITS_OWN =
  /^(?:javax?|org\.junit|kotlin\.(?:test|random|math|time|reflect|contracts|coroutines|experimental|concurrent|collections|io|text|jvm|properties|internal|uuid)|kotlinx\.(?:serialization|datetime|io|coroutines))(?:\.|$)/;

const NAMES =
  wordSet(`Any Unit Nothing Number Boolean Char String CharSequence Comparable Comparator Enum Annotation
  Throwable Pair Triple Lazy LazyThreadSafetyMode Result Regex RegexOption MatchResult MatchGroup Appendable StringBuilder
  StringBuffer Charsets Typography CharCategory HexFormat Iterable Iterator Sequence SequenceScope Collection List Set Map
  ListIterator ArrayList ArrayDeque HashMap HashSet LinkedHashMap LinkedHashSet RandomAccess Grouping IndexedValue Array
  Cloneable AutoCloseable KotlinVersion DeprecationLevel AnnotationTarget AnnotationRetention Deprecated ReplaceWith
  Suppress Target Retention Repeatable MustBeDocumented OptIn RequiresOptIn PublishedApi DslMarker SinceKotlin Throws
  Volatile Transient Synchronized Strictfp UnsafeVariance BuilderInference ParameterName SubclassOptInRequired Metadata
  ConsistentCopyVisibility ExposedCopyVisibility OverloadResolutionByLambdaReturnType DeprecatedSinceKotlin
  Object Class ClassLoader System Thread ThreadLocal ThreadGroup Runnable Runtime Math Integer Character Void Process
  ProcessBuilder ProcessHandle StackTraceElement Package Module Record Readable SafeVarargs SuppressWarnings Override
  FunctionalInterface FileTreeWalk FileWalkDirection TODO
  print println readLine readln readlnOrNull error require requireNotNull check checkNotNull assert repeat with lazy
  lazyOf synchronized sequence iterator generateSequence maxOf minOf enumValues enumValueOf suspend naturalOrder
  reverseOrder nullsFirst nullsLast js console definedExternally dynamic charset context contextOf createTempDir createTempFile
  DEFAULT_BUFFER_SIZE OnErrorAction CharDirectionality MatchGroupCollection MatchNamedGroupCollection ExtensionFunctionType
  IgnorableReturnValue MustUseReturnValue MustUseReturnValues IntroducedAt PurelyImplements StrictMath InheritableThreadLocal ClassValue SecurityManager StackWalker ModuleLayer`);

const PATTERN =
  /^U?(?:Byte|Short|Int|Long|Float|Double|Char|Boolean)(?:Array|Range|Progression|Iterator)?$|(?:Exception|Error)$|^(?:Mutable|Abstract|Closed|OpenEnd|Experimental|Jvm|Js|DeepRecursive)[A-Z]|^Function\d*$|^(?:empty|build|compare)[A-Z]|^(?:\w*(?:[aA]rray|[lL]ist|[sS]et|[mM]ap)|sequence)Of(?:NotNull|Nulls)?$/;

export const DEFAULT_IMPORTS = { has: (name: string): boolean => NAMES.has(name) || PATTERN.test(name) };
