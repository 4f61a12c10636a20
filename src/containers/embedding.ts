// The rules of a container, made from those of the language that it holds.
import { extensionOf } from "../base/paths.ts";
import { type Span, contains } from "../base/positions.ts";
import type { EditSource, Editor, TextEdit } from "../model/editor.ts";
import type { FileFacts } from "../model/facts.ts";
import type { Extractor } from "../model/language.ts";
import type { NamingRules, Respelling, Spelled, Word } from "../model/naming.ts";

/** One container, as the language that it holds sees it. */
export interface Embedding {
  /** Where that language's code stands in the file. */
  readonly regions: readonly Span[];
  /** The file with all else blank. */
  readonly inPlace: string;
  /** What is parsed: that, and perhaps more after it. */
  readonly code: string;
  /** That of a file which would hold `code`. */
  readonly extension: string;
  /** The file's facts, given those of `code`. */
  factsOf(facts: FileFacts, path: string): FileFacts;
  firstImport(statement: string): TextEdit;
  /** What stands at an offset, or where in `code` it is. Undefined where `inPlace` tells. */
  locate(offset: number): number | Word | undefined;
  respell?(place: Respelling): Spelled | undefined;
}

export type Reader = (text: string) => Embedding;

/** One edit asks many questions of the same text. */
function remembering(read: Reader): Reader {
  let latest: { text: string; file: Embedding } | undefined;
  return (text) => (latest = latest?.text === text ? latest : { text, file: read(text) }).file;
}

export function embeddedExtractor(read: Reader, inner: Extractor, extensions: readonly string[]): Extractor {
  return {
    extract(text, path) {
      // The libraries that a container uses are in the language itself.
      if (!extensions.includes(extensionOf(path).toLowerCase())) return inner.extract(text, path);
      const file = read(text);
      return file.factsOf(inner.extract(file.code, path + file.extension), path);
    },
    async recover(text, path) {
      const file = read(text);
      const [code, innerPath] = [file.code, path + file.extension];
      const broken = inner.extract(code, innerPath);
      const facts = broken.syntaxErrors.length > 0 ? await inner.recover?.(code, innerPath, broken) : broken;
      return file.factsOf(facts ?? broken, path);
    },
  };
}

export function embeddedEditor(read: Reader, inner: Editor): Editor {
  const embedded = (source: EditSource): EditSource => {
    const { inPlace, extension } = read(source.text);
    return { ...source, text: inPlace, path: source.path + extension };
  };
  const { moving } = inner;
  const loadSignatureRules = inner.loadSignatureRules?.bind(inner);
  return {
    indentUnit: inner.indentUnit,
    topLevelGap: inner.topLevelGap,
    emptyBlock: inner.emptyBlock,
    literalSpans(text, path) {
      const { inPlace, extension } = read(text);
      return inner.literalSpans(inPlace, path + extension);
    },
    slot: (source, symbol, part) => inner.slot(embedded(source), symbol, part),
    memberSeparator: (source, parent) => inner.memberSeparator?.(embedded(source), parent),
    statementOf: (source, symbol) => inner.statementOf?.(embedded(source), symbol),
    addImport(source, statement) {
      const file = read(source.text);
      const edits = inner.addImport(embedded(source), statement);
      // A first import would go to the top of the file.
      const areInside = edits.every((edit) => file.regions.some((region) => contains(region, edit)));
      return areInside ? edits : [file.firstImport(statement.trim())];
    },
    moving: moving && {
      ...moving,
      importsIn(text, path) {
        const { inPlace, extension } = read(text);
        // A template may spell a component's name otherwise.
        return moving
          .importsIn(inPlace, path + extension)
          .map((entry) => ({ ...entry, isKept: entry.isKept || /^\p{Lu}/u.test(entry.local ?? "") }));
      },
      objection: () => "one of the two holds more than code",
      mend: undefined,
    },
    loadSignatureRules:
      loadSignatureRules &&
      (async () => {
        const rules = await loadSignatureRules();
        return { ...rules, read: (source) => rules.read(embedded(source)) };
      }),
  };
}

export function embeddedNaming(reader: Reader, inner: NamingRules): NamingRules {
  const read = remembering(reader);
  return {
    ...inner,
    wordsAt(text, path, offsets) {
      const file = read(text);
      const innerPath = path + file.extension;
      const inPlace = inner.wordsAt(file.inPlace, innerPath, offsets);
      const places = offsets.map((offset) => file.locate(offset));
      const inCode = places.some((place) => typeof place === "number")
        ? inner.wordsAt(
            file.code,
            innerPath,
            places.map((place) => (typeof place === "number" ? place : 0)),
          )
        : [];
      return places.map((place, at): Word => {
        if (typeof place !== "number") return place ?? inPlace[at] ?? { role: "unknown" };
        const { role, span } = inCode[at] ?? { role: "unknown" };
        const shift = (offsets[at] ?? 0) - place;
        return { role, span: span && { start: span.start + shift, end: span.end + shift } };
      });
    },
    respell: (text, place) => read(text).respell?.(place),
  };
}
