/** One way of declaring packages. It only reads text: no build script is run. */
export interface Ecosystem {
  /** Tests a file's name. */
  readonly manifest: RegExp;
  read(manifest: Manifest): Declaration;
  /** Files that are run from their top. `word` is in each of them. */
  readonly scripts?: { readonly word: string; readonly isScript: (path: string, text: string) => boolean };
  /** The family of languages in which a function called `main` is one like any other. */
  readonly withoutMain?: string;
}

export interface Manifest {
  readonly name: string;
  readonly text: string;
  /** Whether a file or folder of this name is beside it. */
  has(name: string): boolean;
  /** The same, here or in any folder above. */
  hasAbove(name: string): boolean;
  /** Of a file beside it; "" where there is none. */
  textOf(name: string): string;
  /** The project's file that an import means, in a file beside it with this extension. */
  resolve(specifier: string, extension: string): string | undefined;
  /** The project path of a file beside it, if there is one. */
  find(name: string): string | undefined;
}

export interface Declaration {
  /** It has commands, but makes no package of its folder. */
  readonly isOnlyTasks?: boolean;
  readonly name?: string | undefined;
  /** The names of the packages that it depends on. */
  readonly requires?: readonly string[];
  readonly entries?: readonly Entry[];
  /** What builds, tests and checks it, to be run in its folder. */
  readonly commands?: readonly (readonly string[])[];
}

export interface Entry {
  readonly kind: "program" | "api";
  readonly path: string | undefined;
  readonly symbol?: string | undefined;
  /** What users type to run or import it. */
  readonly alias?: string | undefined;
}

/** The names of the tasks that build, test or check. */
export const TASK =
  /^(?:build|compile|test|check|lint|typecheck|type-check|e2e|test[:_-](?:unit|e2e|integration))$/;

/** The first group of each match. */
export function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}
