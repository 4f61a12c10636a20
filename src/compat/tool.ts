import * as z from "zod";
import { toPleatError } from "../base/errors.ts";
import type { CallOptions, Engine } from "../operations/engine.ts";
import { parseInput } from "../operations/input.ts";
import { noticesIn } from "../operations/notices.ts";
import type { DataOf, InputOf, Operation } from "../operations/operation.ts";

export interface RequestOptions extends Pick<CallOptions, "signal" | "onProgress"> {
  /** Tells `stats` which project the call concerns, and which of its files the reply draws on. */
  readonly onUse?: (engine: Engine, covers?: readonly string[]) => void;
  /** Gets what the engine added to its data, such as word of a recovery, for the tool's own reply. */
  readonly onNotices?: (notices: readonly string[]) => void;
}

/** One tool of a replaced server. */
export interface ForeignTool {
  readonly name: string;
  /** Names that it answers to without being listed under them. */
  readonly aliases?: readonly string[];
  readonly description: string;
  readonly input: z.ZodObject;
  /** `keep` adds to the server's own state; `write` may change or remove the user's data. */
  readonly effect: "read" | "keep" | "write" | "execute";
  /** It stands in for reading or writing the files that it draws on. Other tools are pure cost in `stats`. */
  readonly hasBaseline?: boolean;
  call(input: unknown, options: RequestOptions): Promise<string>;
}

export interface Toolset {
  readonly instructions: string;
  readonly tools: readonly ForeignTool[];
  close?(): Promise<void>;
}

/** What the server lends to its toolsets. */
export interface Host {
  /** The engine of the server's own project. It throws where the server stands in none. */
  project(): Engine;
  /** Further folders in which a tool may open a project. */
  readonly allowedRoots: readonly string[];
}

/** A failed call whose text is sent as it is, with `isError`. */
export class ToolFailure extends Error {}

/** What the caller of a tool is sent for a failure. */
export function failureText(failure: unknown): string {
  const { code, message } = toPleatError(failure);
  return failure instanceof ToolFailure ? failure.message : `${code}: ${message}`;
}

export interface ToolDefinition<Shape extends z.ZodRawShape> extends Omit<ForeignTool, "input" | "call"> {
  readonly input: Shape;
  /** A string is the reply; anything else is sent as JSON. */
  run(input: z.output<z.ZodObject<Shape>>, options: RequestOptions): Promise<string | object>;
}

/** Unknown arguments are ignored, as the replaced servers ignore them, and null means "not given". */
export function defineTool<Shape extends z.ZodRawShape>({
  input: shape,
  ...definition
}: ToolDefinition<Shape>): ForeignTool {
  const input = z.object(shape);
  return {
    ...definition,
    input,
    async call(given, options) {
      const notices: string[] = [];
      const reply = await definition.run(parseInput(definition.name, input, withoutNulls(given)), {
        ...options,
        onNotices: (more) => notices.push(...more),
      });
      if (typeof reply === "string" || Array.isArray(reply))
        return [...notices, typeof reply === "string" ? reply : JSON.stringify(reply)].join("\n");
      return JSON.stringify(notices.length > 0 ? { notices, ...reply } : reply);
    },
  };
}

/** An operation's data. The reply is made from it, and `stats` measures that reply instead. */
export async function dataOf<O extends Operation>(
  engine: Engine,
  operation: O,
  input: InputOf<O>,
  { onUse, onNotices, ...options }: RequestOptions,
): Promise<DataOf<O>> {
  onUse?.(engine);
  const { data, covers } = await engine.invoke(operation, input, {
    ...options,
    format: "json",
    isUnrecorded: true,
  });
  onUse?.(engine, covers);
  onNotices?.(noticesIn(data));
  return data;
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== "object" || value === null) return value;
  const present = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(present.map(([key, each]) => [key, withoutNulls(each)]));
}
