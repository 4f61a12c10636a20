import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { builtFile } from "../../base/installation.ts";
import { findExecutable } from "../../base/processes.ts";
import { AGENTS_RULES, CLAUDE, CLIENTS, type Client, inHome, rulesOf, serversKeyOf } from "../clients.ts";
import { type Fields, isFields, valueAt } from "../formats/format.ts";
import { json } from "../formats/json.ts";
import type { HookFile } from "../hook/files.ts";
import { COMMAND, isPleatScript } from "../launch.ts";
import { hookFilesOf } from "../plan.ts";
import { SERVER_NAME, serverIn, wordsOf } from "../registration.ts";
import { hasRules } from "../rules.ts";
import { type Place, inProject, readUserFile, shownPath } from "../user-files.ts";
import { type Diagnosis, failure, ok, warning } from "./diagnosis.ts";

const INSTALL = "Install Pleat with npm install --global.";
const NOT_SHAREABLE = "which is wrong for a teammate and in a worktree";

/** Reads each client's configs, and starts nothing that they name. */
export function examineClients(root: string | undefined): Diagnosis[] {
  const found = CLIENTS.flatMap((client) => {
    const entries = configsOf(client, root).flatMap((place) => examineConfig(client, place, root));
    return [...entries, ...(entries.length > 0 && root ? examineRules(client, root) : [])];
  });
  const hooks = root ? hookFilesOf(CLIENTS).flatMap((file) => examineHook(root, file)) : [];
  return found.length > 0
    ? [...found, ...hooks]
    : [...hooks, warning("clients", "none has Pleat registered", "Run pleat init. The CLI works without.")];
}

function examineHook(root: string, file: HookFile): Diagnosis[] {
  const { path } = file;
  try {
    const { text } = readUserFile(inProject(root, path));
    const [command] = text.includes(COMMAND) ? file.commandsIn(text) : [];
    if (command === undefined) return [];
    if (!command.startsWith(`${COMMAND} `))
      return [
        warning("hook", `${path} names a path of this machine, ${NOT_SHAREABLE}`, "Run pleat init --hook."),
      ];
    return findExecutable([COMMAND])
      ? [ok("hook", `in ${path}`)]
      : [warning("hook", `${path} names ${COMMAND}, which is not on the PATH`, INSTALL)];
  } catch (error) {
    return [warning("hook", `${path} could not be read: ${messageOf(error)}`, "Look at that file.")];
  }
}

function configsOf(client: Client, root: string | undefined): Place[] {
  const user = client === CLAUDE ? claudeState() : client.userConfig?.();
  return [
    ...(root ? (client.projectConfigs ?? []).map((path) => inProject(root, path)) : []),
    ...(user ? [user] : []),
  ];
}

/** Where `claude mcp add` writes. Claude Code rewrites it as it runs, so we only ever read it. */
function claudeState(): Place {
  const place = inHome(".claude.json");
  return { ...place, base: process.env.CLAUDE_CONFIG_DIR || place.base };
}

function examineConfig(client: Client, place: Place, root: string | undefined): Diagnosis[] {
  const name = `client: ${client.name}`;
  let entry: Fields | undefined;
  try {
    const { text } = readUserFile(place);
    if (!text.includes(SERVER_NAME)) return [];
    entry = (root === undefined ? undefined : localEntry(client, text, root)) ?? serverIn(text, client);
  } catch (error) {
    return [
      warning(name, `${shownPath(place)} could not be read: ${messageOf(error)}`, "Look at that file."),
    ];
  }
  if (!entry) return [];
  const where = shownPath(place);
  const remedy =
    client === CLAUDE && !place.isInProject
      ? `Run claude mcp remove ${SERVER_NAME}, then the line that pleat init prints.`
      : `Run pleat init --force --client ${client.name}${place.isInProject ? " --project-mcp" : ""}.`;
  const words = wordsOf(entry);
  const [command] = words;
  if (command === undefined) return [ok(name, `${where} names a server by its URL, which was not contacted`)];
  const script = words.find(isPleatScript);
  const project = words.includes("--project") ? words[words.indexOf("--project") + 1] : undefined;

  if (/(?:^|[\\/])(?:npx|bunx)(?:\.\w+)?$/.test(command) && script === SERVER_NAME) {
    return [failure(name, `${where} fetches "pleat" from npm, which is not this tool`, remedy)];
  }
  const missing = [command, script, project].find((word) => word && isAbsolute(word) && !existsSync(word));
  if (missing) return [failure(name, `${where} names ${missing}, which is not there`, remedy)];
  if (/^[\w.-]+$/.test(command) && !findExecutable([command])) {
    const install = command === COMMAND ? INSTALL : remedy;
    return [failure(name, `${where} names ${command}, which is not on the PATH`, install)];
  }
  const local = place.isInProject && [project, script].find((word) => word && isAbsolute(word));
  if (local) return [warning(name, `${where} names ${local}, ${NOT_SHAREABLE}`, remedy)];
  if (script?.endsWith(".js") && differs(script, builtFile("pleat.js"))) {
    return [warning(name, `${where} starts another installation, ${script}`, remedy)];
  }
  if (project && root && differs(project, root)) {
    return [warning(name, `${where} serves another project, ${project}`, remedy)];
  }
  return [ok(name, `registered in ${where}`)];
}

/** By default `claude mcp add` files a server under the project's path. */
function localEntry(client: Client, text: string, root: string): Fields | undefined {
  const projects = client === CLAUDE ? json.parse(text).projects : undefined;
  // On Windows it may write that path with forward slashes.
  return [root, root.replaceAll("\\", "/")]
    .map((path) => valueAt(projects, [path, serversKeyOf(client), SERVER_NAME]))
    .find(isFields);
}

function differs(path: string, ours: string): boolean {
  return isAbsolute(path) && realpathSync.native(path) !== realpathSync.native(ours);
}

function examineRules(client: Client, root: string): Diagnosis[] {
  const [{ name }, rules] = [client, rulesOf(client)];
  const remedy = `Run pleat init --client ${name}.`;
  try {
    const { text } = readUserFile(inProject(root, rules.path));
    const imported = text.includes(`@${AGENTS_RULES.path}`)
      ? readUserFile(inProject(root, AGENTS_RULES.path)).text
      : "";
    if (hasRules(text) || hasRules(imported)) return [];
    return [warning(`rules: ${name}`, `${rules.path} does not tell the agent to use Pleat`, remedy)];
  } catch (error) {
    return [warning(`rules: ${name}`, `${rules.path}: ${messageOf(error)}`, `Mend it. ${remedy}`)];
  }
}
