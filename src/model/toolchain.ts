export type ToolStep = "lint" | "typecheck" | "tests";

/** The outside programs that judge a language's code. */
export interface Toolchain {
  /** Whether a file of this name makes its folder a project of the language. */
  isManifest(fileName: string): boolean;
  /** Points imports at the copy. It may write to the copy and to `helpers`, and returns variables to set. */
  redirect(copy: ScratchPlaces, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** The runs that can show what a change did. A step that cannot run is listed with the reason. */
  plan(copy: ScratchProject): Promise<(ToolRun | MissingTool)[]>;
  /** The failures of its tools that can be recognised in the output of any command. */
  failuresIn(output: string): Failure[];
  readonly folders: {
    /** Hold installed packages, and may be too large to copy. */
    readonly dependencies?: readonly string[];
    /** Are never copied. */
    readonly caches?: readonly string[];
    /** A folder that holds a file of this name works only where it is, so it is linked. */
    readonly immovableWith?: string;
  };
  readonly snippets?: SnippetRules;
}

/** All three folders are absolute. */
export interface ScratchPlaces {
  readonly original: string;
  readonly root: string;
  /** An empty folder outside the copy. */
  readonly helpers: string;
  /** Project paths. */
  readonly files: readonly string[];
}

export interface ScratchProject extends ScratchPlaces {
  /** Every path that the change touches, whether or not this copy has it. */
  readonly changed: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Whether a short command ends well, to learn what is installed. */
  succeeds(argv: readonly string[]): Promise<boolean>;
}

export interface ToolRun {
  readonly step: ToolStep;
  readonly tool: string;
  /** The project path of the folder to run in. */
  readonly directory: string;
  readonly argv: readonly string[];
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** The output has no colours, and the copy's root is cut from its paths. */
  read(output: string, exitCode: number): ToolOutcome;
}

export interface MissingTool {
  readonly step: ToolStep;
  readonly reason: string;
}

export interface ToolOutcome {
  readonly failures: readonly Failure[];
  /** Why the run vouches for nothing, even with no new failure: it found no tests, say. */
  readonly inconclusive?: string | undefined;
  /** A test runner's own count, which shows whether `failures` has them all. */
  readonly tally?: { readonly failed: number; readonly passed: number } | undefined;
  /** The command may have run several tools, so `failures` need not be all that went wrong. */
  readonly isScript?: boolean;
}

export interface Failure {
  /** The same in two runs for the same failure, so without line numbers or times. */
  readonly key: string;
  readonly text: string;
  /** Where a test failed, rather than a build or a linter. */
  readonly test?: { readonly name: string; readonly assertion: string };
}

/** How `run` starts a piece of code. */
export interface SnippetRules {
  /**
   * Writes what it needs to `folder` and returns the command. The command may write JSON to `reportPath`:
   * the `type` and `message` of an uncaught error, and the `names` that the code defined.
   */
  prepare(snippet: Snippet): readonly string[];
  /** What the runtime prints as it dies of its memory limit. */
  readonly outOfMemory?: RegExp;
}

export interface Snippet {
  readonly code: string;
  readonly prelude: string;
  readonly projectRoot: string;
  readonly folder: string;
  readonly reportPath: string;
  readonly memoryBytes: number;
}
