import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { PleatError } from "../base/errors.ts";
import { clip, plural } from "../base/text.ts";
import { type Finding, describeFinding } from "../check/findings.ts";
import { languageOfPath } from "../languages/registry.ts";
import { Engine } from "../operations/engine.ts";
import { noticesIn } from "../operations/notices.ts";
import { OPERATIONS } from "../operations/registry.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { enclosingWorkTree, findRoot } from "../workspace/root.ts";
import { worktreesOf } from "../workspace/worktrees.ts";

export interface HookOutput {
  hookSpecificOutput: { hookEventName: "PostToolUse"; additionalContext: string };
}

const hookEvent = z.object({
  hook_event_name: z.string().default("PostToolUse"),
  tool_name: z.string().default("Edit"),
  cwd: z.string().optional(),
  tool_input: z.object({ file_path: z.string().optional() }).optional(),
});

// Together these stay well under the 10,000 characters that Claude Code takes.
const MAX_FINDINGS = 15;
const MAX_FINDING_LENGTH = 400;

/** What to tell Claude Code about the file that it has just edited. Undefined where there is nothing to say. */
export async function answerHook(
  input: string,
  project: string | undefined,
): Promise<HookOutput | undefined> {
  const { hook_event_name, tool_name, cwd = process.cwd(), tool_input } = parseEvent(input);
  const given = tool_input?.file_path;
  if (hook_event_name !== "PostToolUse" || !/^(?:Edit|MultiEdit|Write)$/.test(tool_name)) return undefined;
  if (given === undefined || !languageOfPath(given)?.loadCheckRules || !existsSync(resolve(cwd, given))) {
    return undefined;
  }
  const file = realpathSync.native(resolve(cwd, given));
  const root = rootOf(file, findRoot(project, (project && process.env.CLAUDE_PROJECT_DIR) || cwd));
  const lines = root === undefined ? [] : await remarksOn(root, file);
  if (lines.length === 0) return undefined;
  return { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: lines.join("\n") } };
}

function describeFindings(findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  return [
    `Pleat checked the file that you edited: ${plural(findings.length, "finding")}. Fix those that your change caused.`,
    ...findings.slice(0, MAX_FINDINGS).map((finding) => clip(describeFinding(finding), MAX_FINDING_LENGTH)),
    ...(findings.length > MAX_FINDINGS
      ? [`${findings.length - MAX_FINDINGS} more; pleat check lists them.`]
      : []),
  ];
}

function parseEvent(input: string): z.output<typeof hookEvent> {
  try {
    return hookEvent.parse(JSON.parse(input.trim()));
  } catch {
    throw new PleatError(
      "INVALID_INPUT",
      "hook reads a Claude Code PostToolUse event, as JSON, from standard input. Install it with pleat init --hook.",
    );
  }
}

/** A work tree within the project, or of its repository, is a project of its own. Other files are none of our business. */
function rootOf(file: string, project: string): string | undefined {
  const tree = enclosingWorkTree(dirname(file));
  if (tree && tree !== enclosingWorkTree(project) && worktreesOf(project).includes(tree)) return tree;
  if (relativeToRoot(project, file) === undefined) return undefined;
  return tree !== undefined && relativeToRoot(project, tree) !== undefined ? tree : project;
}

async function remarksOn(root: string, file: string): Promise<string[]> {
  const engine = new Engine({ project: root, surface: "cli", mayRun: false });
  try {
    const { data } = await engine.invoke(
      OPERATIONS.check,
      { files: [file] },
      { format: "json", isUnrecorded: true },
    );
    return [...noticesIn(data), ...describeFindings("findings" in data ? data.findings : [])];
  } catch (error) {
    // The project ignores the file.
    if (error instanceof PleatError && error.code === "TARGET_NOT_FOUND") return noticesIn(error.details);
    throw error;
  } finally {
    await engine.close();
  }
}
