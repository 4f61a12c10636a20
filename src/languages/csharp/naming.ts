import { wordSet } from "../../base/text.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import { CLASS_FRAMES, askedMembers, loadWords, validNames } from "../../syntax/editing/words.ts";

const KEYWORDS =
  wordSet(`abstract as base bool break byte case catch char checked class const continue decimal default
  delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
  interface internal is lock long namespace new null object operator out override params private protected public
  readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint
  ulong unchecked unsafe ushort using virtual void volatile while`);
/** `foreach`, `await`, `using`, deconstruction and collection initializers look these up by name. */
const CALLED_BY_COMPILER =
  wordSet(`Main GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current GetAwaiter
  GetResult IsCompleted Dispose DisposeAsync Deconstruct Add Slice GetPinnableReference`);
const CALLED_BY_QUERIES = wordSet(
  "Select SelectMany Where OrderBy OrderByDescending ThenBy ThenByDescending GroupBy Join GroupJoin Cast",
);

const COLLECTION = "GetEnumerator Count IsReadOnly IsSynchronized SyncRoot Add Clear Contains CopyTo Remove";
const DOTNET =
  askedMembers(`IDisposable: Dispose; IAsyncDisposable: DisposeAsync; IEquatable: Equals; IComparable: CompareTo;
  IComparer: Compare; IEqualityComparer: Equals GetHashCode; ICloneable: Clone; IFormattable: ToString;
  IEnumerable: GetEnumerator; IEnumerator: Current MoveNext Reset Dispose; IServiceProvider: GetService;
  IReadOnlyCollection IReadOnlyList: GetEnumerator Count; ICollection: ${COLLECTION};
  IList: ${COLLECTION} IndexOf Insert RemoveAt IsFixedSize; IDictionary: ${COLLECTION} Keys Values ContainsKey TryGetValue;
  IReadOnlyDictionary: GetEnumerator Count Keys Values ContainsKey TryGetValue; INotifyPropertyChanged: PropertyChanged;
  IObserver: OnNext OnError OnCompleted; IObservable: Subscribe; IFormatProvider: GetFormat`);

export async function loadNaming(): Promise<NamingRules> {
  return {
    wordsAt: await loadWords({
      grammar: "c-sharp",
      roles: {
        name: "identifier",
        binding: `parameter.name implicit_parameter variable_declarator.name foreach_statement.left catch_declaration.name
          declaration_expression.name declaration_pattern.name recursive_pattern.name tuple_pattern.name from_clause.name
          parameter_list.name`,
        member: `member_access_expression.name member_binding_expression.name qualified_name.name tuple_element.name
          attribute_argument.name generic_name.`,
        keyword: "argument.name",
        string: "string_literal_content string_content raw_string_content",
        label: "labeled_statement. goto_statement. preproc_arg",
      },
      special(leaf) {
        if (leaf.type === "verbatim_string_literal") return { role: "string", span: leaf };
        const { parent } = leaf;
        const isFirst = parent?.children[0] === leaf;
        const isKey =
          (isFirst && /^(?:subpattern|with_initializer)$/.test(parent.type)) ||
          (isFirst &&
            parent.type === "assignment_expression" &&
            parent.parent?.type === "initializer_expression");
        if (isKey) return { role: "member" };
        if (parent?.type !== "anonymous_object_creation_expression") return undefined;
        return {
          role: parent.children[parent.children.indexOf(leaf) + 1]?.type === "=" ? "label" : "shorthand",
        };
      },
    }),
    isValidName: validNames(/^[\p{L}_][\p{L}\p{N}_]*$/u, KEYWORDS),
    longhand: (key, value) => `${key} = ${value}`,
    // The parts of a partial type may be in several files.
    isHiddenFrom: (symbol, file) =>
      hasFlag(symbol, "private") &&
      !isExplicit(symbol) &&
      file.named(parentOf(symbol)?.name ?? symbol.name).length === 0,
    dataTypes: /^(?:s?byte|u?short|u?int|u?long|float|double|decimal|bool|char|string|object)$/,
    isNominal: true,
    reflection: /^\s*\[|\bGet\w*(?:Method|Field|Property|Member|Event)\(|Property\w*\(/,
    docLink: /\bcref\s*=\s*"(?:[A-Z]:)?(?:[\w.]*?(\w+)(?:\{[^}]*\})?\.)?$|\bcref\s*=\s*"[^"(]+\([^")]*$/,
    docParameter: /<param(?:ref)?\s+name\s*=\s*"$/,
    examples: { fence: /^(?:cs(?:harp)?\b|c#)/, frames: CLASS_FRAMES },
    dictatedBy(symbol, { text, overridesOwn, libraryBases }) {
      const { name, file, start, nameStart, parent } = symbol;
      const isMarked = /\boverride\b|\.$/.test(text.slice(start, nameStart));
      if (isMarked && !overridesOwn) return "it overrides a library's member";
      // An override, such as `Equals(object)`, is there for a base class.
      const isRival = (each: IndexedSymbol): boolean =>
        each.parent === parent &&
        (each === symbol || (mayImplement(each) && !/\boverride\b/.test(each.signature)));
      const isOnlyOne = file.named(name).filter(isRival).length === 1;
      const base = isOnlyOne && mayImplement(symbol) && DOTNET.askerOf(name, libraryBases());
      return base ? `it implements a library's interface, ${base}` : undefined;
    },
    hiddenUse(symbol, { overridesOwn, libraryBases }) {
      const { name, kind } = symbol;
      if (kind === "class" && name.endsWith("Attribute"))
        return "uses of an attribute leave out the ending of its name";
      if (CALLED_BY_COMPILER.has(name) && kind !== "constant") return "C# itself may use it by this name";
      if (CALLED_BY_QUERIES.has(name) && kind === "method" && (symbol.receiver || !hasFlag(symbol, "static")))
        return "a query (`from x in …`) may call it by this name";
      // Nothing marks a member that implements an interface's.
      const bases = mayImplement(symbol) && !overridesOwn ? libraryBases() : [];
      const base =
        DOTNET.askerOf(name, bases) ?? bases.find((each) => /^I\p{Lu}/u.test(each) && !DOTNET.isKnown(each));
      return base && `it may implement a member of ${base}`;
    },
  };
}

function mayImplement(symbol: IndexedSymbol): boolean {
  return /\bpublic\b/.test(symbol.signature) && !hasFlag(symbol, "static") && !isTypeKind(symbol.kind);
}

function isExplicit({ name, signature }: IndexedSymbol): boolean {
  return signature.includes(`.${name}`);
}
