import { PleatError } from "../../base/errors.ts";
import { slice } from "../../base/positions.ts";
import type { EditSource, Editor, TextEdit } from "../../model/editor.ts";
import { linesAfter, linesBefore } from "../../syntax/editing/text-edits.ts";
import { type Parse, loadGrammar } from "../../syntax/tree-sitter.ts";
import { loadTableEditor, parameterList } from "../../syntax/walker/editor.ts";
import { description } from "./description.ts";

export async function loadEditor(): Promise<Editor> {
  const parse = await loadGrammar(description.grammar, description.comments);
  const tables = await loadTableEditor({
    grammar: description.grammar,
    parse: (plain, text) => description.parse?.(plain, text, "") ?? plain(text),
    literals: description.literals ?? "",
    declarations: "function_declaration secondary_constructor",
    slots: { parameters: parameterList("function_value_parameters") },
    imports: { type: "import", example: "import a.B", preamble: "package_header" },
  });
  return { ...tables, addImport: (source, statement) => addImport(parse, source, statement) };
}

function addImport(parse: Parse, { text }: EditSource, statement: string): TextEdit[] {
  const given = parse(`${statement}\n`);
  if (
    given.errors.length > 0 ||
    given.root.children.length === 0 ||
    given.root.children.some(({ type }) => type !== "import")
  )
    throw new PleatError("INVALID_INPUT", "ADD_IMPORT takes import statements, such as: import a.B");
  const { children } = parse(text).root;
  const present = children.filter(({ type }) => type === "import");
  const lines = [...new Set(given.root.children.map((node) => slice(statement, node).trim()))].sort();
  const missing = lines.filter((line) => !present.some((node) => slice(text, node).trim() === line));
  const head = children.findLast(({ type }) => /^(?:package_header|file_annotation)$/.test(type));
  if (missing.length === 0) return [];
  if (present.length === 0)
    return [
      head
        ? linesAfter(text, head.end, `\n${missing.join("\n")}`)
        : linesBefore(text, 0, `${missing.join("\n")}\n`),
    ];
  return missing.map((line) => {
    const next = present.find((node) => slice(text, node) > line);
    return next ? linesBefore(text, next.start, line) : linesAfter(text, present.at(-1)?.end ?? 0, line);
  });
}
