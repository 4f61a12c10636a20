import type { ReferenceKind } from "../../languages/facts.ts";
import type { Link } from "../resolve/links.ts";
import { Numbering, pack, unpack } from "./packing.ts";

interface LinksDocument {
  words: string[];
  /** Symbol keys. */
  keys: number[];
  /** Eight numbers for each link. Positions are steps from the one before. */
  numbers: number[];
  importedScopes: readonly string[];
}

export interface ResolvedFile {
  readonly links: readonly Link[];
  /** The project's scopes that it imports. */
  readonly importedScopes: readonly string[];
}

const IS_CERTAIN = 1;
const IS_CALL = 2;

export function packLinks({ links, importedScopes }: ResolvedFile): Uint8Array {
  const words = new Numbering<string>();
  const keys = new Numbering<number>();
  const numbers: number[] = [];
  links.forEach(({ kind, name, start, line, within, target, isCertain, isCall }, index) => {
    const previous = links[index - 1] ?? { start: 0, line: 0 };
    numbers.push(
      words.of(kind),
      words.of(name),
      start - previous.start,
      line - previous.line,
      within,
      (isCertain ? IS_CERTAIN : 0) | (isCall ? IS_CALL : 0),
      target ? words.of(target.path) : -1,
      target ? keys.of(target.key) : -1,
    );
  });
  return pack({ words: words.values, keys: keys.values, numbers, importedScopes } satisfies LinksDocument);
}

export function unpackLinks(bytes: Uint8Array, path: string): ResolvedFile {
  const { words, keys, numbers, importedScopes } = unpack(bytes) as LinksDocument;
  const links: Link[] = [];
  let at = 0;
  const next = (): number => numbers[at++] ?? 0;
  for (let start = 0, line = 0; at < numbers.length;) {
    const kind = words[next()] as ReferenceKind;
    const name = words[next()] ?? "";
    start += next();
    line += next();
    const within = next();
    const flags = next();
    const targetPath = next();
    const targetKey = next();
    links.push({
      path,
      kind,
      name,
      start,
      line,
      within,
      isCertain: (flags & IS_CERTAIN) !== 0,
      isCall: (flags & IS_CALL) !== 0,
      target: targetPath < 0 ? undefined : { path: words[targetPath] ?? "", key: keys[targetKey] ?? 0 },
    });
  }
  return { links, importedScopes };
}
