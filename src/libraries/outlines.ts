import { getOrCreate } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { packOutline, unpackOutline } from "../index/documents/outline-document.ts";
import { FileOutline, type OutlineRecord, UNREAD_OUTLINE, recordFacts } from "../index/outline.ts";
import type { Globals, Libraries } from "../model/checks.ts";
import { SymbolFlag } from "../model/facts.ts";
import type { Extractor, Language } from "../model/language.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { Surroundings } from "../semantics/host.ts";
import { signatureOf } from "../workspace/signatures.ts";
import type { GuardedDisk } from "./disk.ts";

/** Parses the files of one family's libraries on demand. */
export class LibraryOutlines {
  readonly #disk: GuardedDisk;
  readonly #libraries: Libraries;
  readonly #extractor: Extractor;
  readonly #outlines = new Map<string, FileOutline | false>();

  constructor(disk: GuardedDisk, libraries: Libraries, extractor: Extractor) {
    this.#disk = disk;
    this.#libraries = libraries;
    this.#extractor = extractor;
  }

  /** A file that cannot be read has an outline from which nothing is missing. */
  get(path: string): FileOutline | undefined {
    const load = (): FileOutline | false => {
      const language = languageOfPath(path);
      if (!language) return false;
      const tailoring = this.#libraries.tailor?.(path);
      const outline = this.#disk.document(path, `outline ${tailoring?.variant ?? ""}`, {
        create: () => {
          const text = this.#disk.text(path);
          return packOutline(
            text === undefined
              ? UNREAD_OUTLINE
              : parse(this.#extractor, language, tailoring?.apply(text) ?? text, path),
          );
        },
        unpack: (data) => new FileOutline(path, language, unpackOutline(data)),
      });
      return outline ?? new FileOutline(path, language, UNREAD_OUTLINE);
    };
    return getOrCreate(this.#outlines, path, load) || undefined;
  }
}

/** Adds a language's stubs to its libraries. They list few members, so a miss in them proves nothing. */
export function withStubs(
  around: Surroundings,
  sources: Readonly<Record<string, string>>,
  extractor: Extractor,
): Surroundings {
  const { language, libraries } = around;
  const bySpecifier = new Map(
    Object.entries(sources).map(([specifier, text]) => {
      const path = `/<stubs>/${specifier || "globals"}${language.extensions[0]}`;
      const record = parse(extractor, language, text, path);
      const symbols = record.symbols.map((symbol) => ({
        ...symbol,
        flags: symbol.flags | SymbolFlag.dynamic,
      }));
      return [specifier, new FileOutline(path, language, { ...record, symbols })];
    }),
  );
  const stubs = [...bySpecifier.values()];
  const prelude = bySpecifier.get("");
  const find: Libraries["find"] = (specifier, from) => {
    const stub = bySpecifier.get(specifier);
    const scope = stub?.scope.slice(language.family.length + 1) ?? "";
    return stub ? { found: "module", scope, files: [stub.path] } : libraries.find(specifier, from);
  };
  const globals: Globals = {
    ...libraries.globals,
    filesDeclaring: () => (prelude ? [prelude.path] : []),
    isGlobal: ({ parent }, file) => parent < 0 && file === prelude,
  };
  const outline = (path: string): FileOutline | undefined => stubs.find((stub) => stub.path === path);
  return { ...around, stubs, outline, libraries: { ...libraries, find, globals } };
}

function parse(extractor: Extractor, language: Language, text: string, path: string): OutlineRecord {
  try {
    const facts = extractor.extract(text, path);
    const symbols = facts.symbols.map((symbol) => ({
      ...symbol,
      signature: signatureOf(text, facts, symbol, false),
    }));
    return recordFacts(language, { text, facts: { ...facts, symbols, references: [] }, protections: [] })
      .outline;
  } catch (error) {
    if (error instanceof PleatError && error.code === "LIMIT_EXCEEDED") return UNREAD_OUTLINE;
    throw error;
  }
}
