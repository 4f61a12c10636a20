import type { Progress } from "./index/progress.ts";
import { Engine } from "./operations/engine.ts";
import type { Noticed } from "./operations/notices.ts";
import type { DataOf, InputOf, Operation } from "./operations/operation.ts";
import { OPERATIONS } from "./operations/registry.ts";

export { type ErrorCode, PleatError } from "./base/errors.ts";
export { LIMITS } from "./base/limits.ts";
export type { Progress } from "./index/progress.ts";

type Operations = typeof OPERATIONS;

export type OperationName = keyof Operations;
/** An operation's arguments, named as over MCP. */
export type Input<Name extends OperationName> = InputOf<Operations[Name]>;
/** What the CLI prints for an operation under `--json`. */
export type Result<Name extends OperationName> = DataOf<Operations[Name]> & Noticed;

export interface ProjectOptions {
  /** The project's folder. By default, the git work tree around the working directory, or else that. */
  readonly root?: string;
  /** Makes symbol ids depend on this, rather than on git's first commit. */
  readonly repositoryId?: string;
}

export interface RequestOptions {
  readonly onProgress?: (progress: Progress) => void;
  readonly signal?: AbortSignal;
}

type Arguments<Name extends OperationName> =
  Record<string, never> extends Input<Name>
    ? [input?: Input<Name>, options?: RequestOptions]
    : [input: Input<Name>, options?: RequestOptions];

/** One method for each operation. Each rejects with a `PleatError`. */
export type Project = {
  readonly [Name in OperationName]: (...args: Arguments<Name>) => Promise<Result<Name>>;
} & {
  readonly root: string;
  /** The same operations, answering with the compact text that an agent gets. */
  readonly text: { readonly [Name in OperationName]: (...args: Arguments<Name>) => Promise<string> };
  close(): Promise<void>;
};

/** Nothing is read or indexed until the first call. */
export function openProject({ root, repositoryId }: ProjectOptions = {}): Project {
  const engine = new Engine({ project: root, repositoryId, surface: "library", mayRun: true });
  const methods = (format: "json" | "text"): object =>
    Object.fromEntries(
      Object.entries<Operation>(OPERATIONS).map(([name, operation]) => [
        name,
        async (input: unknown, options?: RequestOptions): Promise<unknown> => {
          const answer = await engine.invoke(operation, input, { ...options, format });
          return format === "json" ? answer.data : answer.text;
        },
      ]),
    );
  return {
    ...methods("json"),
    root: engine.root,
    text: methods("text"),
    close: () => engine.close(),
  } as Project;
}
