// The members of the JDK through which a project's own values pass, or whose results tell overloads apart.
const IMPORTS = "import java.util.*; import java.util.function.*; import java.util.stream.*;";

const kinds = (names: string, parameters: string, base: string): string =>
  names.replace(/\w+/g, (name) => `class ${name}<${parameters}> extends ${base}<${parameters}> {}`);

const declare = (name: string, body: string): string => `package ${name}; ${IMPORTS} ${body}`;

export const STUBS: Readonly<Record<string, string>> = {
  "": declare(
    "java.lang",
    `
    class String { int length(); char charAt(int i); int indexOf(Object o); int lastIndexOf(Object o); char[] toCharArray();
      String substring(int... i); String trim(); String toLowerCase(Object... l); String toUpperCase(Object... l);
      String replace(Object a, Object b); String replaceAll(String a, String b); String[] split(Object... p);
      byte[] getBytes(Object... c); boolean isEmpty(); static String format(Object... a); static String join(Object... a); }
    class StringBuilder { StringBuilder append(Object... a); } class StringBuffer { StringBuffer append(Object... a); }
    interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> f); }
    interface Runnable { void run(); }
    class Class<T> { T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName(); }
    class ThreadLocal<T> { T get(); static <S> ThreadLocal<S> withInitial(Supplier<S> f); }`,
  ),
  "java.lang.ref": declare(
    "java.lang.ref",
    `class Reference<T> { T get(); } ${kinds("WeakReference SoftReference", "T", "Reference")}`,
  ),
  "java.util.function": declare(
    "java.util.function",
    `
    interface Function<T, R> { R apply(T t); } interface BiFunction<T, U, R> { R apply(T t, U u); }
    interface UnaryOperator<T> { T apply(T t); } interface BinaryOperator<T> { T apply(T t, T u); }
    interface Consumer<T> { void accept(T t); } interface BiConsumer<T, U> { void accept(T t, U u); }
    interface Predicate<T> { boolean test(T t); } interface BiPredicate<T, U> { boolean test(T t, U u); }
    interface Supplier<T> { T get(); } interface IntFunction<R> { R apply(int i); }
    interface ToIntFunction<T> { int applyAsInt(T t); } interface ToLongFunction<T> { long applyAsLong(T t); }
    interface ToDoubleFunction<T> { double applyAsDouble(T t); }`,
  ),
  "java.util": declare(
    "java.util",
    `
    interface Iterator<E> { E next(); E previous(); void forEachRemaining(Consumer<E> f); }
    interface Enumeration<E> { E nextElement(); }
    interface Collection<E> extends Iterable<E> { int size(); boolean isEmpty(); Stream<E> stream(); Stream<E> parallelStream();
      boolean removeIf(Predicate<E> f); <T> T[] toArray(T[] a); E getFirst(); E getLast(); E removeFirst(); E removeLast();
      E peek(); E poll(); E pop(); E element(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); E first(); E last(); E take(); }
    interface List<E> extends Collection<E> { E get(int i); E set(int i, E e); E remove(int i); List<E> subList(int a, int b);
      ListIterator<E> listIterator(int... i); void sort(Comparator<E> c); void replaceAll(UnaryOperator<E> f); int indexOf(Object o);
      static <T> List<T> of(T... t); static <T> List<T> copyOf(Collection<T> c); }
    interface Set<E> extends Collection<E> { static <T> Set<T> of(T... t); static <T> Set<T> copyOf(Collection<T> c); }
    interface Queue<E> extends Collection<E> { E remove(); }
    ${kinds("ListIterator", "E", "Iterator")} ${kinds("AbstractCollection", "E", "Collection")}
    ${kinds("ArrayList LinkedList AbstractList Vector Stack", "E", "List")} ${kinds("Deque ArrayDeque PriorityQueue", "E", "Queue")}
    ${kinds("HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet AbstractSet", "E", "Set")}
    interface Map<K, V> { V get(Object k); V getOrDefault(Object k, V v); V put(K k, V v); V putIfAbsent(K k, V v); V remove(Object k);
      V computeIfAbsent(K k, Function<K, V> f); V computeIfPresent(K k, BiFunction<K, V, V> f); V compute(K k, BiFunction<K, V, V> f);
      V merge(K k, V v, BiFunction<V, V, V> f); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); int size();
      void forEach(BiConsumer<K, V> f); K firstKey(); K lastKey(); Entry<K, V> firstEntry(); Entry<K, V> lastEntry();
      interface Entry<A, B> { A getKey(); B getValue(); } }
    ${kinds("HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap Hashtable AbstractMap", "K, V", "Map")}
    class Optional<T> { T get(); T orElse(T t); T orElseGet(Supplier<T> f); T orElseThrow(Object... f); void ifPresent(Consumer<T> f);
      void ifPresentOrElse(Consumer<T> f, Runnable g); Optional<T> filter(Predicate<T> f); Optional<T> or(Object f); Stream<T> stream();
      <U> Optional<U> map(Function<T, U> f); <U> Optional<U> flatMap(Function<T, Optional<U>> f);
      static <U> Optional<U> of(U u); static <U> Optional<U> ofNullable(U u); }
    interface Comparator<T> { int compare(T a, T b); }
    class Objects { static <T> T requireNonNull(T t, Object... m); static <T> T requireNonNullElse(T t, T u); }
    class Arrays { static <T> List<T> asList(T... t); static <T> Stream<T> stream(T[] t); static <T> void sort(T[] t, Comparator<T> c); }
    class Collections { static <T> List<T> singletonList(T t); static <T> Set<T> singleton(T t);
      static <T> List<T> unmodifiableList(List<T> l); static <T> void sort(List<T> l, Comparator<T> c); }`,
  ),
  "java.util.stream": declare(
    "java.util.stream",
    `
    interface Stream<T> { Stream<T> filter(Predicate<T> f); Stream<T> peek(Consumer<T> f); Stream<T> distinct(); Stream<T> parallel();
      Stream<T> sorted(Comparator<T>... c); Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> takeWhile(Predicate<T> f);
      <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f); IntStream mapToInt(ToIntFunction<T> f);
      LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f); void forEach(Consumer<T> f);
      boolean anyMatch(Predicate<T> f); boolean allMatch(Predicate<T> f); boolean noneMatch(Predicate<T> f); List<T> toList();
      Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c);
      Iterator<T> iterator(); static <U> Stream<U> of(U... u); }`,
  ),
  "java.util.concurrent": declare(
    "java.util.concurrent",
    `
    interface Callable<V> { V call(); } interface Future<V> { V get(Object... timeout); }
    class CompletableFuture<V> extends Future<V> { V join(); <U> CompletableFuture<U> thenApply(Function<V, U> f);
      <U> CompletableFuture<U> thenCompose(Function<V, CompletableFuture<U>> f); CompletableFuture<Void> thenAccept(Consumer<V> f);
      CompletableFuture<V> whenComplete(BiConsumer<V, Throwable> f); static <U> CompletableFuture<U> supplyAsync(Supplier<U> f); }
    ${kinds("CompletionStage", "V", "CompletableFuture")} ${kinds("ConcurrentMap ConcurrentHashMap ConcurrentSkipListMap", "K, V", "Map")}
    ${kinds("CopyOnWriteArrayList", "E", "List")} ${kinds("BlockingQueue LinkedBlockingQueue ConcurrentLinkedQueue", "E", "Queue")}`,
  ),
  "java.util.concurrent.atomic": declare(
    "java.util.concurrent.atomic",
    "class AtomicReference<V> { V get(); V getAndSet(V v); }",
  ),
};
