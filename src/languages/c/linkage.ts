// The resolver takes all declarations of one name for one thing. That suits a prototype and its definition,
// but not overloads, nor two files that each define the name. So each definition also exports its file,
// as an empty module, and a use is in doubt unless those exports come to just one file.
import { getOrCreate } from "../../base/collections.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, member } from "../../syntax/drafts.ts";
import { firstOf, globalName, onlyIfUnknown } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { PROGRAM, THIS_FILE } from "./paths.ts";

const DOUBT = "<doubt>";

/** The overloads of a method are all in its class, which a caller's file cannot name. So the bare name counts. */
export const methodKey = (name: string): string => `method ${name}`;

/** Unknown where two files each give a member of this name to a type of one name. */
export const sharedMemberKey = (name: string): string => `member ${name}`;

export function isDoubt(term: Draft): boolean {
  return term.op === "member" && term.name === DOUBT;
}

export class Linkage {
  readonly #walk: Walk;
  readonly #doubts = new Map<string, Draft>();
  readonly #definitions = new Map<string, string>();
  readonly #signatures = new Map<string, string>();

  constructor(walk: Walk) {
    this.#walk = walk;
  }

  addDefinition(key: string): void {
    if (!this.#definitions.has(key)) this.#definitions.set(key, THIS_FILE);
  }

  /** The resolver also joins the members of types that only share a name, as two source files' own may. */
  addMember(typeName: string, name: string): void {
    const key = `member ${typeName}.${name}`;
    if (this.#definitions.has(key)) return;
    this.addDefinition(key);
    this.#walk.facts.addExport(sharedMemberKey(name), onlyIfUnknown(this.doubtAbout(key)));
  }

  addSignature(key: string, signature: string): void {
    if (getOrCreate(this.#signatures, key, () => signature) !== signature) this.addOverloads(key);
  }

  hasOverloads(key: string): boolean {
    return this.#definitions.get(key) === PROGRAM;
  }

  addOverloads(key: string): void {
    this.#definitions.set(key, PROGRAM);
  }

  /** Unknown where the key means several things, and otherwise missing. Put it first in a `first`. */
  doubtAbout(key: string): Draft {
    return getOrCreate(this.#doubts, key, () => {
      const files = globalName(`defined ${key}`);
      // `first` takes one module, but passes over a union of them, whose member is the program's scope.
      return member(firstOf([files, member(files, PROGRAM), this.#walk.module(THIS_FILE)]), DOUBT);
    });
  }

  addExports(): void {
    const { facts } = this.#walk;
    for (const [key, place] of this.#definitions) facts.addExport(`defined ${key}`, this.#walk.module(place));
    if (this.#definitions.size > 0) facts.addExport(DOUBT, UNKNOWN);
  }
}
