import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Node,
  type ParseError,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod";
import { PleatError, isMissingPath } from "../base/errors.ts";
import { LineMap } from "../base/positions.ts";
import { suggest } from "../base/suggestions.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { decodeFile } from "./encoding.ts";

const LANGUAGE_IDS = LANGUAGES.map((language) => language.id);

const configSchema = z.strictObject({
  version: z.literal(1, "this release of Pleat reads version 1").default(1),
  languages: z.array(z.enum(LANGUAGE_IDS)).default(LANGUAGE_IDS),
  ignorePatterns: z.array(z.string()).default([]),
  restrictPatterns: z.array(z.string()).default([]),
  foldThresholdLines: z.int().min(0).default(4),
  maxBatchSize: z.int().min(1).default(50),
  maxPatchesPerSession: z.int().min(0).default(500),
  /** Validation steps that must run; a skipped one fails the patch. */
  requiredChecks: z.array(z.enum(["parse", "lint", "typecheck", "tests"])).default([]),
  /** Refuse a patch that introduces `check` findings, rather than warn. */
  rejectFindings: z.boolean().default(false),
});

export type Config = z.output<typeof configSchema>;

/** The defaults, overlaid with `.pleat/config.json` or, failing that, SALC's `.salc/config.json`. */
export function loadConfig(root: string): Config {
  for (const folder of [".pleat", ".salc"]) {
    const bytes = readConfigFile(root, folder);
    if (bytes) return parseConfig(bytes, `${folder}/config.json`);
  }
  // zod would first compile a parser, which never pays for one call.
  return configSchema.parse({}, { jitless: true });
}

function readConfigFile(root: string, folder: string): Buffer | undefined {
  const path = join(root, folder, "config.json");
  try {
    // A symlinked folder came with the checkout, and may lead anywhere.
    if (!lstatSync(join(root, folder)).isDirectory()) return undefined;
    if (lstatSync(path).isFile()) return readFileSync(path);
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    throw error;
  }
  // Going on without it would drop its restrictPatterns.
  throw new PleatError("INVALID_CONFIG", `${folder}/config.json is not a regular file. Replace it with one.`);
}

function parseConfig(bytes: Buffer, name: string): Config {
  const decoded = decodeFile(bytes);
  if ("reason" in decoded)
    throw new PleatError("INVALID_CONFIG", `${name} is ${decoded.reason}. Save it as UTF-8.`);
  const lines = new LineMap(decoded.text);
  const problem = (offset: number, message: string): PleatError =>
    new PleatError("INVALID_CONFIG", `${name}:${lines.lineOf(offset)}: ${message}`, {
      line: lines.lineOf(offset),
    });

  const errors: ParseError[] = [];
  const tree = parseTree(decoded.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [syntax] = errors;
  if (syntax) throw problem(syntax.offset, `not valid JSON (${printParseErrorCode(syntax.error)}).`);
  if (!tree) return configSchema.parse({});
  const repeated = repeatedKey(tree);
  if (repeated) throw problem(repeated.offset, `"${repeated.value}" is given twice. Keep one.`);

  const result = configSchema.safeParse(getNodeValue(tree));
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const known = Object.keys(configSchema.shape);
    const [likely] = suggest(key, known);
    const advice = likely ? `Did you mean "${likely}"?` : `The keys are ${known.join(", ")}.`;
    throw problem(findNodeAtLocation(tree, [key])?.parent?.offset ?? 0, `unknown key "${key}". ${advice}`);
  }
  const node = findNodeAtLocation(tree, issue.path as (string | number)[]) ?? tree;
  const subject = issue.path.length > 0 ? `"${String(issue.path[0])}"` : "the file";
  const value = node.value === undefined ? "" : ` ${JSON.stringify(node.value)}`;
  throw problem(node.offset, `wrong value${value} for ${subject}: ${issue.message}.`);
}

function repeatedKey(tree: Node): Node | undefined {
  const keys =
    tree.type === "object" ? (tree.children ?? []).flatMap((property) => property.children?.[0] ?? []) : [];
  return keys.find((key, index) => keys.findIndex((other) => other.value === key.value) < index);
}
