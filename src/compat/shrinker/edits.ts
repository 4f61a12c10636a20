// Code Shrinker's edits, as the engine's patches.
import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import type { InputOf } from "../../operations/operation.ts";
import type { reviewPatches } from "../../operations/views/review-patches.ts";
import type { TableSymbol } from "../../operations/views/symbol-table.ts";

export type Patch = InputOf<typeof reviewPatches>["patches"][number];

export const editsField = z
  .array(
    z.object({
      operation: z.string().describe("replace_symbol, insert_before or insert_after"),
      code: z.string().describe("Whole lines"),
      symbol: z.string().optional().describe("replace_symbol: a handle, id or name"),
      startLine: z.int().optional().describe("insert_before: the line"),
      endLine: z.int().optional().describe("insert_after: the line"),
    }),
  )
  .min(1);

export type Edit = z.output<typeof editsField>[number];

/** An edit with the symbol that it names. */
export interface AimedEdit extends Edit {
  readonly aim?: TableSymbol | undefined;
}

export function patchOf(path: string, { operation, code, aim, startLine, endLine }: AimedEdit): Patch {
  const at = (first: number | undefined, last: number | undefined, field: string): string => {
    if (aim) return aim.target;
    if (first !== undefined && last !== undefined) return `${path}:${first}-${last}`;
    throw new PleatError("INVALID_INPUT", `${operation} needs ${field}.`);
  };
  // A line number wins over a symbol that is named beside it, as in the original.
  const beside = (line: number | undefined, field: string): string =>
    line === undefined ? at(line, line, field) : `${path}:${line}-${line}`;
  switch (operation) {
    case "replace_symbol": {
      const target_node = at(startLine, endLine, "symbol");
      return code.trim() === ""
        ? { target_node, action: "DELETE_NODE" }
        : { target_node, action: "REPLACE_NODE", value: code };
    }
    case "insert_before":
      return { target_node: beside(startLine, "startLine"), action: "INSERT_BEFORE", value: code };
    case "insert_after":
      return { target_node: beside(endLine, "endLine"), action: "INSERT_AFTER", value: code };
    default:
      throw new PleatError(
        "INVALID_INPUT",
        `"${operation}" is no operation. Use replace_symbol, insert_before or insert_after.`,
      );
  }
}
