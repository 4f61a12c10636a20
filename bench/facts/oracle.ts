/** A definition as a language's own parser sees it. Lines count from 1, and hold any decorators. */
export interface Definition {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
  /** The oracle's word for it, to group differences by. */
  kind: string;
}

export interface DefinitionOracle {
  /** Files that the oracle cannot parse are `invalid`, and have no definitions. */
  (root: string, paths: string[]): Promise<{ definitions: Definition[]; invalid: string[] }>;
}
