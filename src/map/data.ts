// What the page is told. The browser's code shares this file, so it imports nothing.

/** A file or a symbol. Its id is its place in `MapData.nodes`, where a file's symbols follow it. */
export type NodeRow = readonly [name: string, kind: string, parent: number, line: number, endLine: number];

export const EdgeKind = { call: 0, possibleCall: 1, use: 2, override: 3 } as const;
/** `MapData.edges` has these for each edge, one after the other: from, to, line, kind. */
export const EDGE_LENGTH = 4;

export interface MapFile {
  readonly node: number;
  readonly role: string;
  readonly family?: string | undefined;
  /** The block of sources that has its text; absent where the page has none. */
  readonly block?: number | undefined;
  /** Why it lacks symbols or text. */
  readonly problem?: string | undefined;
}

/** A row of a list, which opens its node if it has one. */
export interface Mark {
  readonly label: string;
  readonly note: string;
  readonly node?: number | undefined;
}

export interface MapPackage {
  readonly name: string;
  readonly path: string;
  readonly part_of?: string;
  readonly role: string;
  readonly files: number;
  readonly lines: number;
  readonly dependencies: readonly string[];
}

export interface MapChange {
  readonly base: string;
  readonly changed: readonly Mark[];
  readonly reached: readonly Mark[];
  readonly tests: readonly Mark[];
  readonly findings: readonly Mark[];
  readonly notes: readonly string[];
}

export interface MapData {
  readonly title: string;
  readonly languages: readonly { readonly name: string; readonly files: number; readonly lines: number }[];
  readonly packages: readonly MapPackage[];
  readonly commands: readonly string[];
  readonly entryPoints: readonly Mark[];
  readonly notParsed: readonly Mark[];
  readonly routes: readonly Mark[];
  readonly change?: MapChange | undefined;
  readonly files: readonly MapFile[];
  readonly nodes: readonly NodeRow[];
  readonly edges: readonly number[];
  /** Calls on unknown receivers, by `family name`: the caller and the line of each, one after the other. */
  readonly looseCalls: Readonly<Record<string, readonly number[]>>;
}

/** The texts of some files, by their nodes. */
export type SourceBlock = Readonly<Record<number, string>>;
