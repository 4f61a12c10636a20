import * as z from "zod";
import { PleatError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { suggest } from "../base/suggestions.ts";

export const budgetField = z.int().min(1).optional().describe("Max tokens");

/** A field's schema without `optional`, `default` and the like. */
export function bareSchema(schema: z.core.$ZodType): z.core.$ZodType {
  const { def } = schema._zod;
  return "innerType" in def ? bareSchema(def.innerType as z.core.$ZodType) : schema;
}

export function fieldType(schema: z.core.$ZodType): z.core.$ZodTypeDef["type"] {
  return bareSchema(schema)._zod.def.type;
}

export function parseInput<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const input = given ?? {};
  if (Buffer.byteLength(JSON.stringify(input) ?? "") > LIMITS.requestBytes) {
    throw new PleatError(
      "LIMIT_EXCEEDED",
      `The request is over ${LIMITS.requestBytes / 2 ** 20} MiB. Send it in parts.`,
    );
  }
  const result = schema.safeParse(
    typeof input === "object" && !Array.isArray(input) ? coerceFields(schema, input) : input,
    { reportInput: true, jitless: true },
  );
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map((issue) => describeIssue(issue, Object.keys(schema.shape)));
  throw new PleatError("INVALID_INPUT", `${name}: ${problems.join(" ")}`);
}

/** Shells and some clients send everything as text, null for "not given", and one item for a list. */
function coerceFields(schema: z.ZodObject, input: object): Record<string, unknown> {
  const present = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(
    present.map(([key, value]) => [
      key,
      Object.hasOwn(schema.shape, key) ? coerce(schema.shape[key], value) : value,
    ]),
  );
}

function coerce(field: z.core.$ZodType, value: unknown): unknown {
  const type = fieldType(field);
  if (type === "array" && !Array.isArray(value)) {
    const parsed =
      typeof value === "string" && /^\s*(?:\[\s*["{]|\{\s*")/.test(value) ? parseOr(value) : value;
    // A list of texts may get one that happens to be a JSON object, such as a line of a log.
    return Array.isArray(parsed) ? parsed : [holdsTexts(field) ? value : parsed];
  }
  if (typeof value !== "string") return value;
  if (type === "number" && /^-?\d+(?:\.\d+)?$/.test(value)) return Number(value);
  return type === "boolean" && /^(?:true|false)$/.test(value) ? value === "true" : value;
}

function holdsTexts(list: z.core.$ZodType): boolean {
  return fieldType((bareSchema(list) as z.core.$ZodArray)._zod.def.element) === "string";
}

function parseOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The schema will say what is wrong with it.
    return text;
  }
}

function describeIssue(issue: z.core.$ZodIssue, fields: readonly string[]): string {
  const where = issue.path
    .map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`))
    .join("")
    .slice(1);
  if (issue.code === "unrecognized_keys" && where === "") {
    const [key = ""] = issue.keys;
    const [likely] = suggest(key, fields);
    return `unknown argument "${key}". ${likely ? `Did you mean "${likely}"?` : `It takes: ${fields.join(", ")}.`}`;
  }
  return issue.input === undefined && where !== ""
    ? `"${where}" is required.`
    : `${where && `"${where}": `}${issue.message}.`;
}
