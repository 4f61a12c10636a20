import { lineEndAt } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import { hasFlag } from "../../model/facts.ts";
import type { NamingContext, NamingRules, Word } from "../../model/naming.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import { ancestorOf, loadWords, validNames } from "../../syntax/editing/words.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { KEYWORDS, isTestFile } from "./names.ts";

/** The methods of the standard library's interfaces that other packages' types commonly implement. */
const STANDARD_METHODS =
  wordSet(`Accept Add Addr As At Begin BlockSize Bounds Close ColorModel Columns Commit Connect
  Deadline Done Enabled Err Error Exec Flush Format Get GoString GobDecode GobEncode Handle Header Hijack Info Is IsBoolFlag
  IsDir Len Less LocalAddr Lock LogValue ModTime Mode Name Network Next Open Pop Prepare Public Push Query RGBA Read ReadAt
  ReadByte ReadDir ReadFile ReadFrom ReadRune Readdir RemoteAddr Reset Rollback RoundTrip Scan Seek ServeHTTP Set SetDeadline
  SetReadDeadline SetWriteDeadline Sign Size Stat String Sum Sum32 Sum64 Swap Sys Temporary Timeout Type Unlock UnreadByte
  UnreadRune Unwrap Value Visit WithAttrs WithGroup Write WriteAt WriteByte WriteHeader WriteString WriteTo`);
/** Those that a standard interface asks for only together with another. */
const COMPANIONS = new Map(
  Object.entries({
    Len: "Less",
    Push: "Less Header",
    Pop: "Less",
    Lock: "Unlock",
    Name: "IsDir",
    Size: "IsDir Sum",
    Reset: "Sum",
    Get: "Set",
    Set: "String At",
    Type: "IsDir",
    Info: "IsDir",
  }).map(([name, others]) => [name, [...wordSet(others)]]),
);
/** Methods that no type has by chance, by their names and types. */
const INTERFACES: readonly (readonly [RegExp, string])[] = [
  [/^Error\(\) string$/, "error"],
  [/^String\(\) string$/, "fmt.Stringer"],
  [/^(?:Read|Write)\((?:\w+ )?\[\]byte\) \((?:\w+ )?int, (?:\w+ )?error\)$/, "io.Reader or io.Writer"],
  [/^ServeHTTP\(.*ResponseWriter/, "http.Handler"],
  [/^(?:Unm|M)arshal(?:JSON|Text|Binary|XML)\(/, "an encoder's interface"],
  [/^Unwrap\(\) (?:\[\])?error$/, "what errors.Is looks for"],
  [/^(?:Less|Swap)\(\w+(?: int)?, \w+ int\)/, "sort.Interface"],
];
const NO_FUNCTION = /^[\w, ]+ (?:[*[]|(?:map|chan|struct|interface)\b)/;
const ENCODERS = /^encoding\/(?:json|xml|gob)|[/.](?:json|yaml|toml|bson|mapstructure)\b/;

export async function loadNaming(): Promise<NamingRules> {
  return {
    wordsAt: await loadWords({
      grammar: "go",
      roles: {
        variable: "identifier type_identifier package_identifier",
        binding: "field_declaration.name",
        member: "field_identifier qualified_type.name",
        string: "interpreted_string_literal_content raw_string_literal_content",
        label: "label_name package_clause.",
      },
      special,
    }),
    isValidName: validNames(/^(?!_$)[\p{L}_][\p{L}\p{Nd}_]*$/u, KEYWORDS),
    exportsBySpelling: true,
    reflection: /ByName\(|\{\{|\.On\(/,
    docLink: /(?<![\w\]])\[\*?(?:[\w./]*?(\w+)\.)?$/,
    docOpening: /(?:^|\/\/\s*\n\s*)\/[/*]\s*(?:(?:An?|The) )?$/,
    codeInComment: /\/\/(?:\w+:|export )/,
    examples: {
      fence: /^go(?:lang)?\b/,
      frames: [
        ["package p\nfunc _() {\n", "\n}\n"],
        ["package p\n", "\n"],
      ],
    },
    cannotMean: (symbol, role, isCall) =>
      (role === "variable" && symbol.kind === "method") ||
      (isCall && symbol.kind === "field" && NO_FUNCTION.test(symbol.signature)),
    dataTypes: /^(?:string|bool|byte|rune|error|any|uintptr|u?int\d*|(?:float|complex)\d+)$/,
    dictatedBy,
    hiddenUse,
    sideEffect,
  };
}

function special(leaf: SyntaxNode): Word | undefined {
  if (leaf.type.endsWith("_content") && ancestorOf(leaf, /^import_spec$/)) return { role: "module" };
  const element = leaf.parent?.parent;
  if (leaf.type !== "identifier" || element?.type !== "keyed_element" || element.children[0] !== leaf.parent)
    return undefined;
  // Only the literal's type tells a field from a variable that is a map's key.
  const type = element.parent?.parent?.field("type")?.type ?? "";
  return { role: /^(?:map|slice|array)_type$/.test(type) ? "variable" : "unknown" };
}

function dictatedBy({ kind, nameStart, header }: IndexedSymbol, { text }: NamingContext): string | undefined {
  const written = kind === "method" ? text.slice(nameStart, header.end).trim() : "";
  const [, contract] = INTERFACES.find(([pattern]) => pattern.test(written)) ?? [];
  return contract && `it makes its type satisfy ${contract}`;
}

function hiddenUse(
  symbol: IndexedSymbol,
  { overridesOwn, importsLibrary, mayHave }: NamingContext,
): string | undefined {
  const { name, kind, file } = symbol;
  if (kind === "method" && hasFlag(symbol, "exported")) {
    const isStandard =
      (STANDARD_METHODS.has(name) && (COMPANIONS.get(name)?.some(mayHave) ?? true)) ||
      /^(?:Unm|M)arshal[A-Z]/.test(name);
    const isOwn = overridesOwn || parentOf(symbol)?.kind === "interface";
    return isStandard || (!isOwn && importsLibrary(/^[^/]+\./))
      ? "it may satisfy an interface outside the project"
      : undefined;
  }
  const isEntry =
    /^(?:main|init)$/.test(name) || (isTestFile(file.path) && /^(?:Test|Benchmark|Example|Fuzz)/.test(name));
  if (isEntry && symbol.parent < 0 && kind !== "method") return "Go itself calls it by this name";
  return kind === "function" && !symbol.body ? "its body is outside Go" : undefined;
}

function sideEffect(symbol: IndexedSymbol, name: string, context: NamingContext): string | undefined {
  const { kind, nameStart, parent } = symbol;
  if (kind === "function" && parent < 0 && /^(?:main|init)$/.test(name))
    return `Go itself calls a function named ${name}`;
  if (kind !== "field" || !hasFlag(symbol, "exported")) return undefined;
  const rest = context.text.slice(nameStart, Math.max(symbol.end, lineEndAt(context.text, nameStart)));
  if (/\b(?:json|xml|yaml|toml|bson|mapstructure):"[^",]/.test(rest) && /^\p{Lu}/u.test(name))
    return undefined;
  return context.isImported(ENCODERS)
    ? `if this struct is encoded, its key "${symbol.name}" changes too, unless the field is exported and has a tag such as json:"${symbol.name}"`
    : undefined;
}
