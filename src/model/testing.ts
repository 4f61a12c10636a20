import type { Failure, ToolRun } from "./toolchain.ts";

/** How a language's tests are found and run, and how they reach code without naming it. */
export interface TestRules {
  /** Whether a runner takes this file for tests, rather than for their helper. */
  holdsTests(path: string, declaresTests: () => boolean): boolean;
  /** Tests may stand in any source file. */
  readonly hasInlineTests?: boolean;
  /** Whether a file of this name bears on every test in and below its folder. */
  isSettings(fileName: string): boolean;
  /** Naming a class in a type gives no hold on it when the code runs, but for injection into a constructor. */
  readonly erasesTypes?: boolean;
  /** Names that the language or its library calls by itself. */
  readonly implicitNames?: RegExp;
  /** Code that picks what it loads or calls while it runs. */
  readonly dynamicUse: RegExp;
  /** A file that runs whenever a module in or below its folder is loaded. */
  readonly packageFile?: RegExp;
  /** What runs these files of tests. It only reads, and starts nothing. */
  commands(project: TestedProject, selected: readonly string[]): TestCommand[];
  /** The failed tests that can be recognised in any log. */
  failuresIn(log: string): Failure[];
}

export interface TestedProject {
  readonly root: string;
  readonly files: ReadonlySet<string>;
  /** "" for a file that is missing or cannot be read. */
  textOf(path: string): string;
}

export type TestCommand = Omit<ToolRun, "step">;
