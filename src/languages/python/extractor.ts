import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { type Parse, loadGrammar } from "../../syntax/tree-sitter.ts";
import { evaluateExpression } from "./expressions.ts";
import { Frame } from "./frame.ts";
import { bindLoadedSubmodules } from "./imports.ts";
import { applyExportedNames } from "./listed-names.ts";
import { SourceFile } from "./source-file.ts";
import { walkBlock } from "./statements.ts";
import { parsePython } from "./syntax/parse.ts";

export async function loadPythonExtractor(): Promise<Extractor> {
  const parse = await loadGrammar("python");
  return { extract: (text, path) => extract(text, path, parse) };
}

function extract(text: string, path: string, parse: Parse): FileFacts {
  const { root, comments, errors } = parsePython(text, parse);
  const file = new SourceFile(text, path, parse);
  file.facts.addParsed({ comments, errors });
  const module = new Frame("module", file, evaluateExpression);
  file.takeDocstring(root);
  walkBlock(root, module);
  bindLoadedSubmodules(module);
  applyExportedNames(module);
  module.close();
  return file.facts.build();
}
