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
import { bash } from "./bash/index.ts";
import { clojure } from "./clojure/index.ts";
import { css } from "./css/index.ts";
import { elixir } from "./elixir/index.ts";
import { erlang } from "./erlang/index.ts";
import { graphql } from "./graphql/index.ts";
import { groovy } from "./groovy/index.ts";
import { haskell } from "./haskell/index.ts";
import { hcl } from "./hcl/index.ts";
import { julia } from "./julia/index.ts";
import { lua } from "./lua/index.ts";
import { objc } from "./objc/index.ts";
import { ocaml } from "./ocaml/index.ts";
import { perl } from "./perl/index.ts";
import { powershell } from "./powershell/index.ts";
import { proto } from "./proto/index.ts";
import { r } from "./r/index.ts";
import { solidity } from "./solidity/index.ts";
import { sql } from "./sql/index.ts";
import { zig } from "./zig/index.ts";
import { dart } from "./dart/index.ts";
import { kotlin } from "./kotlin/index.ts";
import { scala } from "./scala/index.ts";
import { swift } from "./swift/index.ts";

export { DOCUMENTS } from "./documents/index.ts";

export const LANGUAGES: readonly Language[] = [
  python,
  typescript,
  tsx,
  javascript,
  go,
  rust,
  { ...java, alsoUses: ["kotlin", "scala", "groovy"] },
  csharp,
  c,
  cpp,
  ruby,
  php,
  // Maven and Gradle build both.
  { ...kotlin, loadToolchain: java.loadToolchain?.bind(java) },
  swift,
  dart,
  scala,
  ...markupLanguages(typescript),
  notebookLanguage(python),
  bash,
  powershell,
  lua,
  elixir,
  erlang,
  zig,
  objc,
  haskell,
  ocaml,
  r,
  julia,
  perl,
  groovy,
  clojure,
  solidity,
  sql,
  hcl,
  proto,
  graphql,
  css,
];

const byId = new Map(LANGUAGES.map((language) => [language.id, language]));
const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOfPath(path: string): Language | undefined {
  return byExtension.get(extensionOf(path).toLowerCase());
}

/** The programs that a `#!` line may name, without their versions. */
const INTERPRETERS: readonly (readonly [RegExp, Language])[] = [
  [/^(?:ba|da|a|k)?sh$/, bash],
  [/^(?:python|pypy|uv)$/, python],
  [/^node(?:js)?$/, javascript],
  [/^ruby$/, ruby],
  [/^php$/, php],
  [/^perl$/, perl],
  [/^lua(?:jit)?$/, lua],
  [/^(?:pwsh|powershell)$/, powershell],
  [/^Rscript$/, r],
  [/^julia$/, julia],
  [/^elixir$/, elixir],
  [/^escript$/, erlang],
  [/^groovy$/, groovy],
  [/^bb$/, clojure],
  [/^run(?:ghc|haskell)$/, haskell],
];
const SHEBANG = /^#! *\S*\/(?:env +(?:-\S+ +|\w+=\S* +)*)?([a-z]+)[\d.]*(?:\s|$)/i;

/** By its extension, or where it has none by its `#!` line. */
export function languageOfText(path: string, text: string): Language | undefined {
  if (extensionOf(path) !== "") return languageOfPath(path);
  const program = SHEBANG.exec(text.slice(0, 200))?.[1] ?? "";
  return INTERPRETERS.find(([names]) => names.test(program))?.[1];
}

/** Of a file in the index, which remembers what its `#!` line said. */
export function languageOfFile(file: { readonly language: string | null } | undefined): Language | undefined {
  return file?.language ? languageById(file.language) : undefined;
}

export function languageById(id: string): Language | undefined {
  return byId.get(id);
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
