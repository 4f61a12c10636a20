import { extensionOf } from "../base/paths.ts";
import type { FileFacts } from "../model/facts.ts";
import { go } from "./go/index.ts";
import { javascript, tsx, typescript } from "./javascript/index.ts";
import type { Language } from "../model/language.ts";
import { rust } from "./rust/index.ts";
import { java } from "./java/index.ts";
import { csharp } from "./csharp/index.ts";
import { c, cpp } from "./c/index.ts";
import { ruby } from "./ruby/index.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { markupLanguages, notebookLanguage } from "../containers/index.ts";

export const LANGUAGES: readonly Language[] = [
  python,
  typescript,
  tsx,
  javascript,
  go,
  rust,
  java,
  csharp,
  c,
  cpp,
  ruby,
  php,
  ...markupLanguages(typescript),
  notebookLanguage(python),
];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOfPath(path: string): Language | undefined {
  return byExtension.get(extensionOf(path).toLowerCase());
}

export function languageById(id: string): Language | undefined {
  return LANGUAGES.find((language) => language.id === id);
}

/** The facts of a text, with as many symbols as can be found where it is broken. */
export async function extractFacts(language: Language, text: string, path: string): Promise<FileFacts> {
  const extractor = await language.loadExtractor();
  const facts = extractor.extract(text, path);
  return facts.syntaxErrors.length > 0 && extractor.recover ? extractor.recover(text, path, facts) : facts;
}

export function isTestPath(path: string): boolean {
  return languageOfPath(path)?.isTestFile(path) ?? false;
}
