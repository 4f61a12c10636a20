import type { Extractor } from "../language.ts";
import { extractFacts } from "./extract/file.ts";
import { parseSource, withinStack } from "./parse.ts";

export const extractor: Extractor = {
  extract: (text, path) => withinStack(() => extractFacts(text, path, parseSource(text, path))),
};
