import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../support/corpora.ts";

/** A call or a use of a member, and where a type checker says that its name is declared. */
export interface OracleUse {
  path: string;
  /** The UTF-16 offset of the name: `b` in `a.b()`. */
  start: number;
  line: number;
  name: string;
  isCall: boolean;
  /** What the name is declared as, where that is a member of a type or an object. */
  member?: "method" | "field";
  /**
   * `project`: it is declared at `targets`. `external`: a library's or the language's.
   * `local`: a parameter or local variable. `unknown`: the checker cannot tell.
   */
  verdict: "project" | "external" | "local" | "unknown";
  /** `line` is that of the declared name. Imports and re-exports are followed to the declaration. */
  targets: { path: string; line: number; name: string }[];
}

/** Gives every use in a checkout, or a seeded sample that is chosen without Pleat's help. */
export type Oracle = (root: string) => OracleUse[];

export function sourcePaths(root: string, pattern: RegExp, folder = ""): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .flatMap((entry) => {
      const path = folder + entry.name;
      if (!entry.isDirectory()) return entry.isFile() && pattern.test(path) ? path : [];
      return /^(node_modules$|\.)/.test(entry.name) ? [] : sourcePaths(root, pattern, `${path}/`);
    })
    .toSorted();
}

/** Keeps an oracle's answer, as JSON, for as long as its own files and the sources are the same. */
export function cachedUses(
  ownFiles: string[],
  root: string,
  paths: string[],
  compute: () => string,
): OracleUse[] {
  const hash = createHash("sha256");
  for (const name of ownFiles) hash.update(readFileSync(new URL(name, import.meta.url)));
  for (const path of paths) hash.update(path).update(readFileSync(join(root, path)));
  const folder = cached(`uses-${hash.digest("hex").slice(0, 12)}`, (partial) =>
    writeFileSync(join(partial, "uses.json"), compute()),
  );
  return JSON.parse(readFileSync(join(folder, "uses.json"), "utf8"));
}
