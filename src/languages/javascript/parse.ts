import { type OxcError, type ParserOptions, type Program, parseSync, rawTransferSupported } from "oxc-parser";
import { messageOf } from "../../base/errors.ts";
import { extensionOf } from "../../base/paths.ts";
import type { Span } from "../../base/positions.ts";
import type { SyntaxProblem } from "../../model/facts.ts";
import { nestedTooDeeply } from "../../syntax/tree-sitter.ts";
import { requireParsableNesting } from "./nesting.ts";

export interface ParsedSource {
  /** An ESTree that keeps parentheses. It is empty after an error that oxc cannot step over. */
  readonly program: Program;
  readonly comments: readonly Span[];
  readonly errors: readonly SyntaxProblem[];
}

export type Dialect = "jsx" | "ts" | "tsx" | "dts";

export function dialectOf(path: string): Dialect {
  if (/\.d\.(?:[cm]?ts|[^./]+\.ts)$/i.test(path)) return "dts";
  const extension = extensionOf(path).toLowerCase();
  return extension === ".tsx" ? "tsx" : extension.endsWith("ts") ? "ts" : "jsx";
}

/** Throws `LIMIT_EXCEEDED` where the text nests too deeply. */
export function parseSource(text: string, path: string): ParsedSource {
  const lang = dialectOf(path);
  const sourceType = /\.m[jt]s$/.test(path) ? "module" : "unambiguous";
  requireParsableNesting(text, { lang, sourceType });
  const parsed = parseAs(text, { lang, sourceType });
  if (parsed.errors.length === 0 || sourceType === "module") return parsed;
  // Only CommonJS may return at the top level, and only a module may await there.
  if (parsed.program.sourceType === "module") return parsed;
  const asCommonJs = parseAs(text, { lang, sourceType: "commonjs" });
  return asCommonJs.errors.length < parsed.errors.length ? asCommonJs : parsed;
}

/** Runs code that recurses over a syntax tree. */
export function withinStack<T>(recurse: () => T): T {
  try {
    return recurse();
  } catch (error) {
    throw error instanceof RangeError && error.message.includes("call stack") ? nestedTooDeeply() : error;
  }
}

let usesRawTransfer = rawTransferSupported();

/** Declaration files have this, as compilers are mostly told not to check them. */
const HARMLESS = /^A 'declare' modifier cannot be used in an already ambient context/;

function parseAs(text: string, options: ParserOptions): ParsedSource {
  try {
    return withinStack(() => {
      const { program, comments, errors } = parseSync("source", text, {
        ...options,
        rawTransfer: usesRawTransfer,
      });
      return {
        program,
        comments: comments.map(({ start, end }) => ({ start, end })),
        errors: errors.filter(({ message }) => !HARMLESS.test(message)).map(problemOf),
      };
    });
  } catch (error) {
    // Raw transfer reserves gigabytes of address space, which `ulimit -v` forbids.
    if (!usesRawTransfer || !/allocat|commit/i.test(messageOf(error))) throw error;
    usesRawTransfer = false;
    return parseAs(text, options);
  }
}

const QUOTATION = /`[^`]*`|(?<!\w)'[^']*'|"[^"]*"/g;
/** What the grammar itself may put in quotes. Anything else may come from the source. */
const GRAMMAR_TOKEN =
  /^.(?:[^\w\s]{1,3}|EOF|Identifier|string|from|as|const|let|class|function|import|export|return|await|yield|async|static|abstract|declare|readonly|get|set|this|super|new).$/;
/** These go on with source that is not in quotes. */
const UNQUOTED = /^(?:Invalid Character|Unexpected flag|Flag|Expected corresponding JSX closing tag)/i;

function problemOf({ message, labels }: OxcError): SyntaxProblem {
  const quoted = [...message.matchAll(QUOTATION)].find(([quotation]) => !GRAMMAR_TOKEN.test(quotation));
  // A quotation may itself hold quotes, so all goes up to the last one.
  const unquoted = quoted
    ? message.slice(0, quoted.index) + message.slice(quoted.index).replace(/^[^]*[`'"]/, "…")
    : message;
  const safe = UNQUOTED.exec(message)?.[0] ?? unquoted;
  return {
    start: labels[0]?.start ?? 0,
    message: safe.charAt(0).toLowerCase() + safe.slice(1).replace(/\.$/, ""),
  };
}
