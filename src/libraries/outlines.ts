import { getOrCreate } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { packOutline, unpackOutline } from "../index/documents/outline-document.ts";
import { FileOutline, type OutlineRecord, UNREAD_OUTLINE, recordFacts } from "../index/outline.ts";
import type { Libraries } from "../model/checks.ts";
import type { Extractor, Language } from "../model/language.ts";
import { languageOfPath } from "../languages/registry.ts";
import { signatureOf } from "../workspace/signatures.ts";
import type { GuardedDisk } from "./disk.ts";

/** Parses the files of one family's libraries on demand. */
export class LibraryOutlines {
  readonly #disk: GuardedDisk;
  readonly #libraries: Libraries;
  readonly #extract: Extractor["extract"];
  readonly #outlines = new Map<string, FileOutline | false>();

  constructor(disk: GuardedDisk, libraries: Libraries, extract: Extractor["extract"]) {
    this.#disk = disk;
    this.#libraries = libraries;
    this.#extract = extract;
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
            text === undefined ? UNREAD_OUTLINE : this.#parse(language, tailoring?.apply(text) ?? text, path),
          );
        },
        unpack: (data) => new FileOutline(path, language, unpackOutline(data)),
      });
      return outline ?? new FileOutline(path, language, UNREAD_OUTLINE);
    };
    return getOrCreate(this.#outlines, path, load) || undefined;
  }

  #parse(language: Language, text: string, path: string): OutlineRecord {
    try {
      const facts = this.#extract(text, path);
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
}
