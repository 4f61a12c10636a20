import { PleatError } from "../base/errors.ts";
import { lineRange } from "../base/text.ts";
import type { FileOutline } from "../index/outline.ts";
import { requireReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { hasFlag } from "../model/facts.ts";
import type { Answer } from "./answer.ts";
import { missingFileError, projectPath } from "./paths.ts";

export interface ParseResult {
  path: string;
  language: string;
  symbols: {
    id: string;
    name: string;
    kind: string;
    start_line: number;
    end_line: number;
    signature: string;
    exported: boolean;
  }[];
  imports: { specifier: string; name?: string; line: number }[];
  exports: string[];
  errors: { line: number; message: string }[];
}

export function describeParse(view: IndexView, given: string, cwd: string | undefined): Answer<ParseResult> {
  const path = projectPath(view, given, cwd);
  const file = view.files.get(path);
  if (!file) throw missingFileError(view, path);
  requireReadable(file);
  const outline = file.status === "parsed" ? view.outline(path) : undefined;
  if (!outline)
    throw new PleatError(
      "UNSUPPORTED",
      `${path} is not parsed (${file.reason ?? "it is not code"}). Read it with expand.`,
    );
  const { lines } = view.source(path);
  const data: ParseResult = {
    path,
    language: outline.language.id,
    symbols: outline.symbols.map((symbol) => ({
      id: view.idOf(symbol),
      name: symbol.label,
      kind: symbol.kind,
      start_line: symbol.startLine,
      end_line: symbol.endLine,
      signature: symbol.signature,
      exported: hasFlag(symbol, "exported"),
    })),
    imports: outline.imports
      .filter(({ specifier }) => specifier !== "")
      .map(({ specifier, name, start }) => ({ specifier, name, line: lines.lineOf(start) })),
    exports: exportedNames(outline),
    errors: outline.syntaxErrors.map(({ start, message }) => ({ line: lines.lineOf(start), message })),
  };
  const text = [
    `${path} (${data.language})`,
    ...data.errors.map(({ line, message }) => ` syntax error at line ${line}: ${message}`),
    ...data.symbols.map(
      (symbol) =>
        ` ${symbol.id} ${lineRange(symbol.start_line, symbol.end_line)} ${symbol.kind} ${symbol.name}`,
    ),
    ...(data.imports.length > 0
      ? [`imports: ${[...new Set(data.imports.map(({ specifier }) => specifier))].join(", ")}`]
      : []),
  ];
  return { data, text: text.join("\n"), isNegative: data.errors.length > 0 };
}

/** Some languages also export under keys for their own resolution, such as `class Cart` or `private x`. */
function exportedNames({ exports, symbols }: FileOutline): string[] {
  const names = exports.flatMap(({ name, term }) => {
    if (!/[ <]/.test(name)) return name;
    const symbol = term.op === "symbol" ? symbols[term.index] : undefined;
    return symbol && symbol.parent < 0 && hasFlag(symbol, "exported") ? symbol.name : [];
  });
  return [...new Set(names)];
}
