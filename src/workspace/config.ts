import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import {
  type Node,
  type ParseError,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod";
import { PleatError } from "../base/errors.ts";
import { lstatIfPresent } from "../base/files.ts";
import { LineMap } from "../base/positions.ts";
import { suggest } from "../base/suggestions.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { foldersAround, relativeToRoot } from "./containment.ts";
import { decodeFile } from "./encoding.ts";
import { withLinkedSecrets } from "./linked-secrets.ts";
import type { Restriction } from "./patterns.ts";
import { worktreesOf } from "./worktrees.ts";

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

type Settings = z.output<typeof configSchema>;

export interface Config extends Settings {
  /** The file that the settings come from, if any. */
  readonly file: string | undefined;
  /** What is withheld besides `restrictPatterns`, and cannot be lifted by them. */
  readonly restrictions: readonly Restriction[];
}

/**
 * The defaults, overlaid with `.pleat/config.json` or, failing that, SALC's `.salc/config.json`. A folder
 * that is opened inside another project, or a worktree of one, keeps that project's `restrictPatterns`.
 */
export function loadConfig(root: string): Config {
  const restrictions = projectsOver(root).flatMap(({ folder, prefix }): Restriction | [] => {
    const { file, restrictPatterns: patterns = [] } = readSettings(folder, root) ?? {};
    return patterns.length > 0 ? { file, prefix, patterns } : [];
  });
  // zod would first compile a parser, which never pays for one call.
  const own = readSettings(root, root) ?? { ...configSchema.parse({}, { jitless: true }), file: undefined };
  return withLinkedSecrets(root, { ...own, restrictions });
}

/** For a process that lasts: the patterns of a config file that has been deleted stay in force. */
export function keepRestrictions(root: string, earlier: Config, config: Config): Config {
  const own = { file: earlier.file, prefix: "", patterns: earlier.restrictPatterns };
  const lapsed = [own, ...earlier.restrictions].filter(
    ({ file, patterns }) => file !== undefined && patterns.length > 0 && !existsSync(file),
  );
  if (lapsed.length === 0) return config;
  const kept = lapsed.map((restriction) => ({ ...restriction, isLapsed: true }));
  const fromFiles = config.restrictions.filter(({ file }) => file !== undefined);
  return withLinkedSecrets(root, { ...config, restrictions: [...fromFiles, ...kept] });
}

/** The folders around the root; for a linked worktree, their twins and the root's in the main checkout too. */
function projectsOver(root: string): { folder: string; prefix: string }[] {
  const around = foldersAround(root).map((folder) => ({
    folder,
    prefix: `${relativeToRoot(folder, root)}/`,
  }));
  const top = around[0]?.folder ?? root;
  const [main = top] = lstatIfPresent(join(top, ".git"))?.isFile() ? worktreesOf(root) : [];
  const twins = [...around, { folder: root, prefix: "" }].map(({ folder, prefix }) => ({
    folder: join(main, relative(top, folder)),
    prefix,
  }));
  return main === top ? around : [...around, ...twins];
}

function readSettings(project: string, root: string): (Settings & { file: string }) | undefined {
  for (const folder of [".pleat", ".salc"]) {
    const file = join(project, folder, "config.json");
    const name = relativeToRoot(root, file) ?? file;
    const bytes = readConfigFile(file, name);
    if (bytes) return { ...parseConfig(bytes, name), file };
  }
  return undefined;
}

function readConfigFile(path: string, name: string): Buffer | undefined {
  // A symlinked folder came with the checkout, and may lead anywhere.
  const stats = lstatIfPresent(dirname(path))?.isDirectory() ? lstatIfPresent(path) : undefined;
  if (!stats) return undefined;
  if (stats.isFile()) return readFileSync(path);
  // Going on without it would drop its restrictPatterns.
  throw new PleatError("INVALID_CONFIG", `${name} is not a regular file. Replace it with one.`);
}

function parseConfig(bytes: Buffer, name: string): Settings {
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

  const settings: unknown = getNodeValue(tree);
  // A pattern with such a byte would match nothing, and so restrict nothing.
  if (decoded.encoding.undecoded && JSON.stringify(settings).includes("\uFFFD"))
    throw new PleatError(
      "INVALID_CONFIG",
      `${name} holds a value that is not valid UTF-8. Save it as UTF-8.`,
    );
  const result = configSchema.safeParse(settings);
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
