import { dirname, resolve } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { clip, plural } from "../../base/text.ts";
import type { FileEdit } from "../../check/after-edit.ts";
import { type Finding, describeFinding } from "../../check/findings.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { afterEdit } from "../../operations/check/after-edit.ts";
import { Engine } from "../../operations/engine.ts";
import { noticesIn } from "../../operations/notices.ts";
import { realPathOf, relativeToRoot } from "../../workspace/containment.ts";
import { enclosingWorkTree, findRoot } from "../../workspace/root.ts";
import { worktreesOf } from "../../workspace/worktrees.ts";
import type { Fields } from "../formats/format.ts";
import { parseEvent } from "./events.ts";

// Together these stay well under the 10,000 characters that clients take.
const MAX_FINDINGS = 15;
const MAX_FINDING_LENGTH = 400;

/** What to tell an agent about the edit that it has just made. Undefined where there is nothing to say. */
export async function answerHook(input: string, project: string | undefined): Promise<Fields | undefined> {
  const event = parseEvent(input);
  const cwd = event.cwd ?? process.cwd();
  const edits = event.edits
    .filter(({ path }) => languageOfPath(path)?.loadCheckRules !== undefined)
    .map((edit) => ({ ...edit, path: realPathOf(resolve(cwd, edit.path), edit.path) }));
  if (edits.length === 0) return undefined;
  const home = findRoot(project, (project && process.env.CLAUDE_PROJECT_DIR) || cwd);
  const lines: string[] = [];
  for (const [root, its] of groupBy(edits, ({ path }) => rootOf(path, home)))
    if (root !== undefined) lines.push(...(await remarksOn(root, its)));
  return lines.length > 0 ? event.reply(lines.join("\n")) : undefined;
}

/** A work tree within the project, or of its repository, is a project of its own. Other files are none of our business. */
function rootOf(file: string, project: string): string | undefined {
  const tree = enclosingWorkTree(dirname(file));
  if (tree && tree !== enclosingWorkTree(project) && worktreesOf(project).includes(tree)) return tree;
  if (relativeToRoot(project, file) === undefined) return undefined;
  return tree !== undefined && relativeToRoot(project, tree) !== undefined ? tree : project;
}

async function remarksOn(root: string, edits: readonly FileEdit[]): Promise<string[]> {
  const engine = new Engine({ project: root, surface: "cli", mayRun: false });
  try {
    const { data } = await engine.invoke(afterEdit, { edits }, { format: "json", isUnrecorded: true });
    return [...noticesIn(data), ...describeFindings(data.findings)];
  } finally {
    await engine.close();
  }
}

function describeFindings(findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  return [
    `Pleat checked your edit: ${plural(findings.length, "finding")} that the code did not have before.`,
    ...findings.slice(0, MAX_FINDINGS).map((finding) => clip(describeFinding(finding), MAX_FINDING_LENGTH)),
    ...(findings.length > MAX_FINDINGS
      ? [`${findings.length - MAX_FINDINGS} more; pleat check lists them.`]
      : []),
  ];
}
