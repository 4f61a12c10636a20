import type { Script } from "./code/code.ts";
import type { Site } from "./site.ts";

/** How one framework declares routes. */
export interface Framework {
  /** The family of the languages that it is used from. */
  readonly family: string;
  /**
   * A project uses it if some source file has the word and matches the pattern. The word is looked up in the
   * index, so that other projects pay nothing. Without this, `paths` alone decides.
   */
  readonly sign?: readonly [word: string, pattern: RegExp];
  /** The files to read are those whose path and text match. Tests are never among them. */
  readonly paths?: RegExp;
  readonly text?: RegExp;
  read(script: Script, site: Site): void;
}

/** The method of a route that answers all of them. */
export const ANY = "ANY";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;

/** The HTTP method that a word names, in any case. */
export function methodNamed(word: string): string | undefined {
  const method = word.toUpperCase();
  return method === "ALL" || method === ANY ? ANY : METHODS.find((each) => each === method);
}
