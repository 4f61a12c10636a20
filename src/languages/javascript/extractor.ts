import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { extractFacts } from "./extract/file.ts";
import { parseSource, withinStack } from "./parse.ts";
import { repairedText } from "./repair.ts";

export const extractor: Extractor = {
  extract: (text, path) => withinStack(() => extractFacts(text, path, parseSource(text, path))),
  recover: async (text, path, broken) => withinStack(() => recover(text, path, broken)),
};

function recover(text: string, path: string, broken: FileFacts): FileFacts {
  // oxc stepped over the errors by itself.
  if (broken.symbols.length > 0 || broken.references.length > 0) return broken;
  const parsed = parseSource(repairedText(text, path), path);
  const facts = extractFacts(text, path, { ...parsed, errors: broken.syntaxErrors });
  // What was blanked may have exported anything.
  return { ...facts, module: { ...facts.module, isDynamic: true } };
}
