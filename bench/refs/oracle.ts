/** A call, and where a type checker says that the called name is declared. */
export interface OracleCall {
  path: string;
  /** The UTF-16 offset of the called name: `b` in `a.b()`. */
  start: number;
  line: number;
  name: string;
  /**
   * `project`: it is declared at `targets`. `external`: a library's or the language's.
   * `local`: a parameter or local variable. `unknown`: the checker cannot tell.
   */
  verdict: "project" | "external" | "local" | "unknown";
  /** `line` is that of the declared name. Imports and re-exports are followed to the declaration. */
  targets: { path: string; line: number; name: string }[];
}

/** Gives every call in the corpus, or a seeded sample that is chosen without Pleat's help. */
export type CallOracle = (root: string) => Promise<OracleCall[]>;
