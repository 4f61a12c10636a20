import type { Language, ModuleRules } from "../../model/language.ts";
import { OPAQUE } from "../module-rules.ts";
import type { Description } from "./description.ts";
import type { Walk } from "./walk.ts";

/** Each file stands alone, so a name from another one is a possible use of every symbol of that name. */
export const SEPARATE_FILES: ModuleRules = {
  isManifest: () => false,
  resolve: () => OPAQUE,
  moduleName: (path) => path.replace(/\.\w+$/, "").replaceAll("/", "."),
  inheritance: "linearized",
};

export interface DescribedLanguage
  extends Partial<Omit<Language, "id" | "extensions">>, Pick<Language, "id" | "extensions"> {
  readonly testFiles?: RegExp;
  /** One level of indentation, for a file that shows none of its own. */
  readonly indentUnit?: string;
  load(): Promise<{ readonly description: Description }>;
}

export function extractorOf<State extends Walk>(
  load: () => Promise<{ readonly description: Description<State> }>,
): Language["loadExtractor"] {
  return async () => (await import("./extractor.ts")).loadWalker((await load()).description);
}

/** A language from its description, which is loaded only once a file needs it. Any field may be overridden. */
export function describedLanguage({ testFiles, indentUnit, ...own }: DescribedLanguage): Language {
  return {
    family: own.id,
    modules: SEPARATE_FILES,
    isTestFile: (path) => testFiles?.test(path) ?? false,
    loadExtractor: extractorOf(() => own.load()),
    loadEditor: async () =>
      (await import("./editor.ts")).loadPlainEditor((await own.load()).description, indentUnit),
    ...own,
  };
}
