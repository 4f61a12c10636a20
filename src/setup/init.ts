import { resolve } from "node:path";
import { builtFile } from "../base/installation.ts";
import { plural } from "../base/text.ts";
import type { RefreshOptions } from "../index/progress.ts";
import { Engine } from "../operations/engine.ts";
import { OPERATIONS } from "../operations/registry.ts";
import type { Answer } from "../read/answer.ts";
import { findRoot } from "../workspace/root.ts";
import { CLAUDE, CLIENTS, type Client, clientsNamed } from "./clients.ts";
import { COMMAND, isCommandOnPath, launchCommand, shellLine, typedCommand } from "./launch.ts";
import { addParts, removeParts } from "./parts.ts";
import { type Plan, type PlanOptions, hookFilesOf, planRemoval, planSetUp } from "./plan.ts";
import { presentClients } from "./presence.ts";
import { SERVER_NAME } from "./registration.ts";
import { type FileOutcome, inProject, mentions } from "./user-files.ts";

export interface InitOptions extends PlanOptions {
  readonly project?: string;
  readonly client?: readonly string[];
  readonly dryRun?: boolean;
  readonly remove?: boolean;
}

export interface InitResult {
  root: string;
  dry_run: boolean;
  /** The clients that were found, where none was named. */
  found: string[];
  /** Null after `--dry-run` and `--remove`, which index nothing. */
  index: { files: number; symbols: number } | null;
  files: FileOutcome[];
  /** What is left for the user to do or know. */
  notes: string[];
}

/** `announce` is told which clients were found and what will be written for them, before any of it is. */
export async function init(
  options: InitOptions,
  refresh: RefreshOptions,
  announce: (text: string) => void,
): Promise<Answer<InitResult>> {
  const { remove = false, dryRun = false } = options;
  const named = clientsNamed(options.client ?? []);
  const root = findRoot(options.project, process.cwd());
  const data: InitResult = { root, dry_run: dryRun, found: [], index: null, files: [], notes: [] };
  if (remove) {
    const outcomes = removeParts(root, planRemoval(root, named, options), dryRun);
    data.files = outcomes.filter(({ action }) => action !== "unchanged");
  } else {
    // Without --client, these two flags mean Claude Code.
    const isSearch = named.length === 0 && !options.projectMcp && !options.lockdown;
    const found = isSearch ? presentClients(root) : [];
    const plan = planSetUp(root, named, found, options);
    data.found = found.map(({ name }) => name);
    if (isSearch) announce(announcement(found, dryRun ? [] : addParts(root, plan.parts, true)));
    if (!dryRun) data.index = await buildIndex(root, options.force, refresh);
    data.files = addParts(root, plan.parts, dryRun);
    data.notes = advice(root, plan, named, found, options);
  }
  return { data, text: describe(data), isNegative: data.files.some(({ action }) => action === "skipped") };
}

function announcement(found: readonly Client[], planned: readonly FileOutcome[]): string {
  const paths = planned.flatMap(({ action, path }) =>
    action === "created" || action === "updated" ? path : [],
  );
  const what = paths.length > 0 ? ` Will write ${[...new Set(paths)].join(", ")}.` : "";
  return `Found ${found.length > 0 ? titlesOf(found) : "no client"}.${what}`;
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

function advice(
  root: string,
  { parts, registered }: Plan,
  named: readonly Client[],
  found: readonly Client[],
  { hook, dryRun }: InitOptions,
): string[] {
  const pleat = typedCommand();
  const clients = [...named, ...found];
  const flag = (some: readonly Client[]): string => ` --client ${some.map(({ name }) => name).join(",")}`;
  const notes: string[] = [];

  const pinned = [...registered].flatMap(([client, place]) =>
    client.isPinned && !place.isInProject ? client : [],
  );
  if (pinned.length > 0)
    notes.push(
      `The entry for ${titlesOf(pinned)} names this project, as one config serves them all. Run init in another to switch.`,
    );
  const usesCommand = parts.some(
    ({ kind, place }) => place.isInProject && (kind === "server" || kind === "hook"),
  );
  if (usesCommand && !isCommandOnPath()) {
    const install = shellLine(["npm", "install", "--global", resolve(builtFile("pleat.js"), "../..")]);
    notes.push(
      `The project's config starts Pleat as ${COMMAND}, which is not on the PATH yet. Put it there:\n  ${install}`,
    );
  }

  const waiting = found.filter((client) => !registered.has(client));
  if (waiting.length > 0)
    notes.push(
      `For ${titlesOf(waiting)}, the server goes into a config of your own. To write that too:\n  ${pleat} init${flag(waiting)}`,
    );
  if (clients.length === 0 && registered.size === 0) {
    const add = ["claude", "mcp", "add", "--scope", "user", SERVER_NAME, "--", ...launchCommand(), "serve"];
    const others = CLIENTS.filter((client) => client !== CLAUDE).map(({ name }) => name);
    notes.push(
      `Register the server with Claude Code, once for all projects:\n  ${shellLine(add)}`,
      `Or with ${others.join(", ")}:\n  ${pleat} init --client NAME`,
    );
  }

  const hookless = clients.filter((client) => hookFilesOf([client]).length === 0);
  const isHookLacking = hookFilesOf(clients.length > 0 ? clients : [CLAUDE]).some(
    ({ path }) => !mentions(inProject(root, path), `${COMMAND} hook`),
  );
  if (hook && hookless.length > 0)
    notes.push(`No hook for ${titlesOf(hookless)}: none there can tell the agent anything.`);
  if (!hook && isHookLacking)
    notes.push(
      `Recommended: a hook that tells the agent what each of its own edits broke, even if it never calls Pleat:\n  ${pleat} init --hook${named.length > 0 ? flag(named) : ""}`,
    );

  const restart = registered.size > 0 ? "restart the client, approve the server if it asks, and run" : "run";
  return dryRun ? notes : [...notes, `To see that it works, ${restart}: ${pleat} doctor`];
}

function titlesOf(clients: readonly Client[]): string {
  return clients.map(({ title }) => title).join(", ");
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
