import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { builtFile } from "../base/installation.ts";
import type { RefreshOptions } from "../index/progress.ts";
import { Engine } from "../operations/engine.ts";
import { OPERATIONS } from "../operations/registry.ts";
import type { Answer } from "../read/answer.ts";
import { plural } from "../base/text.ts";
import { loadConfig } from "../workspace/config.ts";
import { findRoot } from "../workspace/root.ts";
import {
  HOOK_FILE,
  LOCKDOWN_FILE,
  withHook,
  withLockdown,
  withoutHook,
  withoutLockdown,
} from "./claude-settings.ts";
import { AGENTS_RULES, CLAUDE, CLIENTS, CURSOR, type Client, clientsNamed } from "./clients.ts";
import { COMMAND, isCommandOnPath, launchCommand, shellLine, typedCommand } from "./launch.ts";
import { SERVER_NAME, withServer, withoutServer } from "./registration.ts";
import { type RulesFile, withRules, withoutRules } from "./rules.ts";
import { type FileOutcome, type Place, editUserFile, inProject, readUserFile } from "./user-files.ts";

export interface InitOptions {
  readonly project?: string;
  readonly client?: readonly string[];
  readonly projectMcp?: boolean;
  readonly lockdown?: boolean;
  readonly hook?: boolean;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly remove?: boolean;
}

export interface InitResult {
  root: string;
  dry_run: boolean;
  /** Null after `--dry-run` and `--remove`, which index nothing. */
  index: { files: number; symbols: number } | null;
  files: FileOutcome[];
  /** What is left for the user to do or know. */
  notes: string[];
}

interface Step {
  readonly place: Place;
  readonly edit: (text: string) => string;
  readonly note?: string | undefined;
}

export async function init(options: InitOptions, refresh: RefreshOptions): Promise<Answer<InitResult>> {
  const { remove = false, dryRun = false } = options;
  const named = clientsNamed(options.client ?? []);
  const root = findRoot(options.project, process.cwd());
  const steps = remove ? removalSteps(root, named, options) : setUpSteps(root, named, options);
  const index = remove || dryRun ? null : await buildIndex(root, options.force, refresh);

  const done = steps.map((step) => ({ step, outcome: editUserFile(step.place, step.edit, dryRun) }));
  const files = done.map(({ outcome }) => outcome).filter(({ action }) => !remove || action !== "unchanged");
  const notes = [
    ...new Set(done.flatMap(({ step, outcome }) => (outcome.action === "skipped" ? [] : (step.note ?? [])))),
  ];
  if (!remove) notes.push(...registrationAdvice(named, options));
  const data = { root, dry_run: dryRun, index, files, notes };
  return { data, text: describe(data), isNegative: files.some(({ action }) => action === "skipped") };
}

function setUpSteps(root: string, named: readonly Client[], options: InitOptions): Step[] {
  const { projectMcp, lockdown, hook, force = false } = options;
  const rules = rulesOf(named.length > 0 ? named : [CLAUDE, CURSOR]);
  if (existsSync(join(root, AGENTS_RULES.path))) rules.add(AGENTS_RULES);
  const steps = [...rules].map((file): Step => ({
    place: inProject(root, file.path),
    edit: (text) => withRules(text, file, (path) => readUserFile(inProject(root, path)).text),
  }));
  // Without a flag, a server in this folder would take the whole repository.
  const isPart = findRoot(undefined, root) !== root;
  for (const client of named.length === 0 && projectMcp ? [CLAUDE] : named) {
    const place = configOf(client, root, projectMcp);
    const words = place.isInProject
      ? [COMMAND, "serve", ...(isPart ? ["--project", client.workspace ?? "."] : workspaceFlags(client))]
      : [...launchCommand(), "serve", ...(client.isPinned ? ["--project", root] : workspaceFlags(client))];
    const pinned = `${client.title} has one config for all projects, and its entry names this one. Run init in another to switch.`;
    steps.push({
      place,
      edit: (text) => withServer(text, client, words, force),
      note: place.isInProject ? pathAdvice() : client.isPinned ? pinned : undefined,
    });
  }
  if (lockdown) {
    const { languages } = loadConfig(root);
    steps.push({ place: inProject(root, LOCKDOWN_FILE), edit: (text) => withLockdown(text, languages) });
  }
  if (hook) {
    const edit = (text: string): string => withHook(text, isPart ? ["--project", "."] : []);
    steps.push({ place: inProject(root, HOOK_FILE), edit, note: pathAdvice() });
  }
  return steps;
}

function workspaceFlags({ workspace }: Client): string[] {
  return workspace === undefined ? [] : ["--cwd", workspace];
}

function pathAdvice(): string | undefined {
  if (isCommandOnPath()) return undefined;
  const install = shellLine(["npm", "install", "--global", resolve(builtFile("pleat.js"), "../..")]);
  return `The project's config starts Pleat as ${COMMAND}, which is not on the PATH yet. Put it there:\n  ${install}`;
}

/** Flags narrow what is removed. The user's own configs are touched only for a client that is named. */
function removalSteps(root: string, named: readonly Client[], options: InitOptions): Step[] {
  const { projectMcp, lockdown, hook, force = false } = options;
  const isWhole = !projectMcp && !lockdown && !hook;
  const clients = named.length > 0 ? named : CLIENTS;
  const steps = [...rulesOf(isWhole ? clients : [])].map((file): Step => ({
    place: inProject(root, file.path),
    edit: (text) => withoutRules(text, file),
  }));
  for (const client of isWhole || projectMcp ? clients : []) {
    const edit = (text: string): string => withoutServer(text, client, force);
    if (client.projectConfig) steps.push({ place: inProject(root, client.projectConfig), edit });
    if (client.userConfig && isWhole && named.length > 0) steps.push({ place: client.userConfig(), edit });
  }
  const isAllOfClaude = isWhole && clients.includes(CLAUDE);
  if (lockdown || isAllOfClaude) steps.push({ place: inProject(root, LOCKDOWN_FILE), edit: withoutLockdown });
  if (hook || isAllOfClaude) steps.push({ place: inProject(root, HOOK_FILE), edit: withoutHook });
  // A file that never mentions us needs no parsing, and is no failure if it is broken.
  return steps.map(({ place, edit }) => ({
    place,
    edit: (text) => (text.includes(SERVER_NAME) ? edit(text) : text),
  }));
}

function rulesOf(clients: readonly Client[]): Set<RulesFile> {
  return new Set(clients.map(({ rules }) => rules));
}

function configOf(client: Client, root: string, prefersProject: boolean | undefined): Place {
  const user = prefersProject && client.projectConfig ? undefined : client.userConfig?.();
  return user ?? inProject(root, client.projectConfig ?? "");
}

async function buildIndex(
  project: string,
  force: boolean | undefined,
  refresh: RefreshOptions,
): Promise<InitResult["index"]> {
  const engine = new Engine({ project, surface: "cli", mayRun: false });
  try {
    const { data } = await engine.invoke(OPERATIONS.index, { force }, { ...refresh, format: "json" });
    return { files: data.files, symbols: data.symbols };
  } finally {
    await engine.close();
  }
}

function registrationAdvice(named: readonly Client[], { projectMcp, dryRun }: InitOptions): string[] {
  if (named.length > 0 || projectMcp)
    return dryRun ? [] : ["Restart the client, and approve the server if it asks."];
  const add = ["claude", "mcp", "add", "--scope", "user", SERVER_NAME, "--", ...launchCommand(), "serve"];
  const others = CLIENTS.filter((client) => client !== CLAUDE).map(({ name }) => name);
  return [
    `Register the server with Claude Code, once for all projects:\n  ${shellLine(add)}`,
    `Or with ${others.join(", ")}:\n  ${typedCommand()} init --client NAME`,
  ];
}

function describe({ root, dry_run, index, files, notes }: InitResult): string {
  return [
    ...(dry_run ? ["Dry run: nothing was written."] : []),
    ...(index ? [`Indexed ${root}: ${plural(index.files, "file")}, ${plural(index.symbols, "symbol")}`] : []),
    ...files.map(
      ({ action, path, reason }) =>
        `${action.padEnd(9)} ${path}${reason ? ` (left as it is): ${reason}` : ""}`,
    ),
    ...(files.length === 0 ? ["Nothing to remove."] : []),
    ...notes.map((note) => `\n${note}`),
  ].join("\n");
}
