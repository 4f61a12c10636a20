import * as z from "zod";
import { PleatError, messageOf } from "../../base/errors.ts";
import { ACTIONS } from "../../edit/patch.ts";
import { FIELDS } from "../../model/editor.ts";
import type { CommandLine } from "../operation.ts";
import { holdsBlocks, parseBlocks } from "./blocks.ts";

/** Models send null for what they leave out, lower case for an action, and lists or numbers as values. */
function tolerant(given: unknown): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  const patch = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const { action, field, value, also, arguments: passed } = patch;
  if (typeof also === "string") patch.also = [also];
  if (typeof passed === "object" && !Array.isArray(passed))
    patch.arguments = Object.fromEntries(
      Object.entries(passed).map(([name, code]) => [
        name,
        /^(?:number|boolean)$/.test(typeof code) ? String(code) : code,
      ]),
    );
  if (typeof action === "string") patch.action = action.toUpperCase();
  if (typeof value === "number" && field === "value") patch.value = String(value);
  if (
    Array.isArray(value) &&
    value.every((item) => typeof item === "string") &&
    Object.hasOwn(JOINERS, field)
  )
    patch.value = value.join(JOINERS[field as string]);
  return patch;
}

const JOINERS: Readonly<Record<string, string>> = {
  parameters: ", ",
  bases: ", ",
  modifiers: " ",
  decorators: "\n",
};

const patchObject = z.strictObject({
  target_node: z.string().default(""),
  action: z.enum(ACTIONS).default("REPLACE_TEXT"),
  based_on_content_hash: z.string().optional(),
  old: z.string().optional(),
  new: z.string().optional(),
  value: z.string().optional(),
  field: z.enum(FIELDS).optional(),
  all: z.boolean().optional(),
  regex: z.boolean().optional(),
  also: z.array(z.string()).optional(),
  arguments: z.object({}).catchall(z.string()).optional(),
  trust_syntax: z.boolean().optional(),
});

type GivenPatch = Omit<z.input<typeof patchObject>, "also"> & { also?: readonly string[] | "possible" };

export const patchesField = z
  .array(z.preprocess<unknown, typeof patchObject, GivenPatch>(tolerant, patchObject))
  .min(1);

export const reviewFields = {
  dry_run: z.boolean().optional(),
  validate: z.boolean().optional().describe("Lint, type check and test a copy first"),
};

export const patchCommandLine: CommandLine = {
  positional: ["patches"],
  help: {
    patches: `JSON: a patch, with target_node, or an array of them; - reads that, or SEARCH/REPLACE blocks, from stdin. Actions: ${ACTIONS.join(", ")}`,
    dry_run: "Show the diff and write nothing",
    proposal: "Apply the dry run with this id",
  },
  async prepare({ patches, ...rest }, io) {
    if (!Array.isArray(patches)) return rest;
    const parsed: unknown[] = [];
    for (const given of patches as string[]) {
      const text = (given === "-" ? await io.readStdin() : given).replace(/^\uFEFF/, "");
      parsed.push(holdsBlocks(text) ? parseBlocks(text) : parseJson(text));
    }
    return { ...rest, patches: parsed.flat() };
  },
  decorate: (text) => (text.startsWith("--- ") ? text.replace(/^[-+@].*/gm, coloured) : text),
};

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new PleatError(
      "INVALID_INPUT",
      `The patch is not valid JSON (${messageOf(error)}). Give one object or an array; or give -, and on standard input a target above a <<<<<<< SEARCH, =======, >>>>>>> REPLACE block.`,
    );
  }
}

function coloured(line: string): string {
  const code = /^(?:--- [a/]|\+\+\+ [b/])/.test(line) ? 1 : ({ "-": 31, "+": 32 }[line.charAt(0)] ?? 36);
  return `\u001B[${code}m${line}\u001B[0m`;
}
