// Which parts `init` writes or takes out, for the clients and flags that it was given.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../workspace/config.ts";
import { findRoot } from "../workspace/root.ts";
import { AGENTS_RULES, CLAUDE, CLIENTS, CURSOR, type Client, rulesOf } from "./clients.ts";
import { HOOK_FILES } from "./hook/clients.ts";
import type { HookFile } from "./hook/files.ts";
import { COMMAND, launchCommand } from "./launch.ts";
import { LOCKDOWN_FILE, withLockdown, withoutLockdown } from "./lockdown.ts";
import type { Part, Removable } from "./parts.ts";
import { SERVER_NAME, serverAt, withServer, withoutServer } from "./registration.ts";
import { type RulesFile, withRules, withoutRules } from "./rules.ts";
import { type Place, inProject, readUserFile } from "./user-files.ts";

export interface PlanOptions {
  readonly projectMcp?: boolean;
  readonly lockdown?: boolean;
  readonly hook?: boolean;
  readonly force?: boolean;
}

export interface Plan {
  readonly parts: readonly Part[];
  /** Where each client that gets the server has it. */
  readonly registered: ReadonlyMap<Client, Place>;
}

/** `found` counts where no client is named. It gets only files of the project: the user's own are written on request. */
export function planSetUp(
  root: string,
  named: readonly Client[],
  found: readonly Client[],
  options: PlanOptions,
): Plan {
  const { projectMcp, lockdown, hook, force = false } = options;
  const isNamed = named.length > 0;
  const orClaude = (isWanted: boolean | undefined): Client[] =>
    isNamed ? [...named] : [...new Set([...(isWanted ? [CLAUDE] : []), ...found])];
  const told = isNamed || found.length > 0 ? orClaude(hook) : [CLAUDE, CURSOR];
  const rules = new Set([
    ...told.map(rulesOf),
    ...(existsSync(join(root, AGENTS_RULES.path)) ? [AGENTS_RULES] : []),
  ]);
  const parts = [...rules].map((file): Part => ({
    ...removableRules(root, file),
    add: (text) => withRules(text, file, (path) => readUserFile(inProject(root, path)).text),
  }));

  // Without a flag, a server in this folder would take the whole repository.
  const isPart = findRoot(undefined, root) !== root;
  const registered = new Map<Client, Place>();
  for (const client of orClaude(projectMcp)) {
    const [own, user] = [projectConfigOf(client, root), isNamed ? client.userConfig?.() : undefined];
    const place = projectMcp ? (own ?? user) : (user ?? own);
    if (!place) continue;
    const cwd = client.workspace === undefined ? [] : ["--cwd", client.workspace];
    const words = place.isInProject
      ? [COMMAND, "serve", ...(isPart ? ["--project", client.workspace ?? "."] : cwd)]
      : [...launchCommand(), "serve", ...(client.isPinned ? ["--project", root] : cwd)];
    registered.set(client, place);
    parts.push({
      ...removableServer(client, place, false),
      add: (text) => withServer(text, client, words, force),
    });
  }

  if (lockdown) {
    const { languages } = loadConfig(root);
    parts.push({ ...removableLockdown(root), add: (text) => withLockdown(text, languages) });
  }
  const command = `${COMMAND} hook${isPart ? " --project ." : ""}`;
  for (const file of hookFilesOf(hook ? orClaude(true) : [])) {
    const { isExecutable } = file;
    parts.push({ ...removableHook(root, file), isExecutable, add: (text) => file.add(text, command) });
  }
  return { parts, registered };
}

/** Flags narrow what is removed. The user's own configs are touched only for a client that is named. */
export function planRemoval(root: string, named: readonly Client[], options: PlanOptions): Removable[] {
  const { projectMcp, lockdown, hook, force = false } = options;
  const isWhole = !projectMcp && !lockdown && !hook;
  const clients = named.length > 0 ? named : CLIENTS;
  const placesOf = (client: Client, withUsers: boolean): Place[] => [
    ...(client.projectConfigs ?? []).map((path) => inProject(root, path)),
    ...(client.userConfig && withUsers ? [client.userConfig()] : []),
  ];
  // Clients share rules and hooks, which stay for as long as one of them has the server.
  const staying = CLIENTS.filter(
    (client) =>
      isWhole && !clients.includes(client) && placesOf(client, true).some((place) => serverAt(place, client)),
  );
  const unshared = <T>(filesOf: (some: readonly Client[]) => T[]): T[] =>
    [...new Set(filesOf(clients))].filter((file) => !filesOf(staying).includes(file));
  const parts = [
    ...(isWhole ? unshared((some) => some.map(rulesOf)) : []).map((file) => removableRules(root, file)),
    ...(isWhole || projectMcp ? clients : []).flatMap((client) =>
      placesOf(client, isWhole && named.length > 0).map((place) => removableServer(client, place, force)),
    ),
    ...(lockdown || (isWhole && clients.includes(CLAUDE)) ? [removableLockdown(root)] : []),
    ...(isWhole || hook ? unshared(hookFilesOf) : []).map((file) => removableHook(root, file)),
  ];
  // A file that never mentions us needs no parsing, and is no failure if it is broken.
  return parts.map((part) => ({
    ...part,
    remove: (text) => (text.includes(SERVER_NAME) ? part.remove(text) : text),
  }));
}

export function hookFilesOf(clients: readonly Client[]): HookFile[] {
  return [...new Set(clients.flatMap(({ name }) => HOOK_FILES[name] ?? []))];
}

function projectConfigOf({ projectConfigs = [] }: Client, root: string): Place | undefined {
  const path = projectConfigs.findLast((each) => existsSync(join(root, each))) ?? projectConfigs[0];
  return path === undefined ? undefined : inProject(root, path);
}

function removableRules(root: string, file: RulesFile): Removable {
  return { kind: "rules", place: inProject(root, file.path), remove: (text) => withoutRules(text, file) };
}

function removableServer(client: Client, place: Place, force: boolean): Removable {
  return { kind: "server", place, remove: (text) => withoutServer(text, client, force) };
}

function removableLockdown(root: string): Removable {
  return { kind: "lockdown", place: inProject(root, LOCKDOWN_FILE), remove: withoutLockdown };
}

function removableHook(root: string, file: HookFile): Removable {
  return { kind: "hook", place: inProject(root, file.path), remove: (text) => file.remove(text) };
}
