// What `--help` says of an operation's fields. Their descriptions are for agents, and pay for each token.
import type * as z from "zod";
import { bareSchema, fieldType } from "../operations/input.ts";
import type { Operation } from "../operations/operation.ts";

/** The field's meaning, without its choices and default. */
export function meaningOf({ input, cli }: Operation, key: string): string {
  const field: z.ZodType = input.shape[key];
  return cli?.help?.[key] ?? (key === "budget" ? "The most tokens for the reply" : (field.description ?? ""));
}

export function withHelp<Part extends { description: string }>(
  part: Part,
  operation: Operation,
  key: string,
): Part {
  const field: z.ZodType = operation.input.shape[key];
  const meaning = meaningOf(operation, key);
  const fallback = key === "budget" ? operation.defaultBudget : defaultOf(field);
  const notes = [
    meaning,
    fieldType(field) === "array" && !operation.cli?.positional?.includes(key) && "may be repeated",
    fallback !== undefined && !/\bdefault\b/.test(meaning) && `default ${fallback}`,
  ];
  const { def } = bareSchema(field)._zod;
  part.description = notes.filter(Boolean).join("; ");
  return "entries" in def ? suggesting(part, Object.keys(def.entries as object)) : part;
}

/** Choices for the help and completions only. The command itself checks what it gets, and may take more spellings. */
export function suggesting<Part extends object>(part: Part, choices: string[]): Part {
  return Object.assign(part, { argChoices: choices });
}

function defaultOf({ def }: z.ZodType): string | number | undefined {
  const value = "defaultValue" in def ? def.defaultValue : undefined;
  return typeof value === "number" || (typeof value === "string" && value !== "") ? value : undefined;
}
