import type { Outline, SymbolFact } from "./facts.ts";
import type { ProjectFiles } from "./language.ts";

/** What keeps a language's code alive without a reference to it. */
export interface LivenessRules {
  survey(project: SurveyedProject): Survey;
  /** Whether other modules are meant to use an export of this name. */
  isPublicName(name: string, file: Outline): boolean;
  /** A member that no subtype, base or library can call. */
  isSealed(member: SurveyedSymbol): boolean;
  /** Library types that call nothing on their subtypes beyond what the language itself does. */
  readonly plainBases?: RegExp;
  /** An import that binds no name can still hand the whole module on, as `import("./page")` does. */
  readonly importsAreValues?: boolean;
}

export interface SurveyedProject {
  readonly files: ProjectFiles;
  /** The parsed files of the language's family. */
  readonly outlines: readonly SurveyedFile[];
  /** No other project uses this one's exports. */
  readonly isClosed: boolean;
  /** Undefined for a file that is missing or cannot be read. */
  readonly textOf: (path: string) => string | undefined;
}

export interface SurveyedFile extends Outline {
  readonly path: string;
}

export interface SurveyedSymbol extends SymbolFact {
  readonly file: SurveyedFile;
  readonly signature: string;
}

export interface SymbolSetting {
  readonly isMember: boolean;
  /** Its decorators' names as written, such as `app.route`. */
  readonly decorators: readonly string[];
  /** For a type: whether it extends nothing, only the project's types, or one that we cannot see into. */
  readonly ancestry: "none" | "project" | "library";
}

export interface Survey {
  /** How code outside the project uses a file's exports. */
  useOfExports(file: SurveyedFile): Use | undefined;
  /** How the language or a framework uses everything in a file. */
  useOfFile(file: SurveyedFile, text: string): Use | undefined;
  /** For a member, this holds only while its type is alive. */
  useOfSymbol(symbol: SurveyedSymbol, setting: SymbolSetting): Use | undefined;
}

/** A symbol with a certain use is alive. With only a likely one, it is dead with low confidence; with a possible one, medium. */
export interface Use {
  readonly odds: "certain" | "likely" | "possible";
  readonly reason?: string | undefined;
  /** The user is another project, which makes this one a library. */
  readonly isPublic?: boolean;
}

export const CERTAIN: Use = { odds: "certain" };
export const PUBLIC: Use = { odds: "certain", isPublic: true };

export function likely(reason: string): Use {
  return { odds: "likely", reason };
}

export function possible(reason: string): Use {
  return { odds: "possible", reason };
}
