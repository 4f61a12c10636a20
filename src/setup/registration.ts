import { isDeepStrictEqual } from "node:util";
import { type Client, serversKeyOf } from "./clients.ts";
import { type ConfigFormat, type Fields, isFields } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import { COMMAND, isPleatScript } from "./launch.ts";
import { type Place, readUserFile } from "./user-files.ts";

export const SERVER_NAME = "pleat";

/** The text with a `pleat` server that `words` start. Flags and fields that the user added stay. */
export function withServer(text: string, client: Client, words: readonly string[], force: boolean): string {
  const old = serverIn(text, client);
  const flags = serveFlagsOf(old);
  if (old && !flags && !force) {
    throw new Error(`its "${SERVER_NAME}" entry starts something else; --force replaces it`);
  }
  const [command = "", ...args] = [...words, ...usersFlags(flags ?? [], words)];
  const entry = {
    ...client.fields?.(),
    ...(flags && old),
    ...(client.launch?.(command, args) ?? { command, args }),
  };
  if (isSameData(entry, old)) return text;
  const { format, key } = layoutOf(client);
  return checked(text, client, entry, () =>
    format.add(old ? format.remove(text, key, SERVER_NAME) : text, key, SERVER_NAME, entry),
  );
}

export function withoutServer(text: string, client: Client, force: boolean): string {
  const old = serverIn(text, client);
  if (!old) return text;
  if (!serveFlagsOf(old) && !force) {
    throw new Error(`its "${SERVER_NAME}" entry starts something else; --force removes it`);
  }
  const { format, key } = layoutOf(client);
  return checked(text, client, undefined, () => format.remove(text, key, SERVER_NAME));
}

export function serverIn(text: string, client: Client): Fields | undefined {
  const { format, key } = layoutOf(client);
  const servers = format.parse(text)[key] ?? {};
  if (!isFields(servers)) throw new Error(`"${key}" is not a table of servers`);
  const entry = servers[SERVER_NAME];
  return entry === undefined || isFields(entry) ? entry : {};
}

/** Undefined also where the file cannot be read: no client was started from that. */
export function serverAt(place: Place, client: Client): Fields | undefined {
  try {
    return serverIn(readUserFile(place).text, client);
  } catch {
    return undefined;
  }
}

/** The command and its arguments. */
export function wordsOf({ command, cmd, args }: Fields): string[] {
  return [command ?? cmd, args].flat().filter((word) => typeof word === "string");
}

function layoutOf(client: Client): { format: ConfigFormat; key: string } {
  return { format: { json, toml, yaml }[client.format ?? "json"], key: serversKeyOf(client) };
}

/** What follows `pleat serve`; undefined for an entry that starts something else. */
function serveFlagsOf(entry: Fields | undefined): string[] | undefined {
  const words = entry ? wordsOf(entry) : [];
  const at = words.indexOf("serve");
  return (at === 1 || at === 2) && isPleatScript(words[at - 1]) ? words.slice(at + 1) : undefined;
}

/** All but the flags by which `init` says where the project is. A user's own choice stands where ours says nothing. */
function usersFlags(flags: readonly string[], words: readonly string[]): string[] {
  const isLocation = (flag = ""): boolean => /^--(?:project|cwd)(?:=|$)/.test(flag);
  if (words[0] !== COMMAND && !words.some((word) => isLocation(word))) return [...flags];
  return flags.filter((flag, at) => !isLocation(flag) && !/^--(?:project|cwd)$/.test(flags[at - 1] ?? ""));
}

/** A splice counts only if the file then says just what it said before, but for our entry. */
function checked(text: string, client: Client, entry: Fields | undefined, edit: () => string): string {
  const { format, key } = layoutOf(client);
  const rest = (version: string): Fields => {
    const { [key]: servers, ...others } = format.parse(version);
    return { ...others, [key]: { ...(isFields(servers) && servers), [SERVER_NAME]: null } };
  };
  let cause: unknown;
  try {
    const edited = edit();
    if (isSameData(serverIn(edited, client), entry) && isSameData(rest(edited), rest(text))) return edited;
  } catch (error) {
    cause = error;
  }
  throw new Error(`"${key}" is written in a way that cannot be edited safely`, { cause });
}

/** Parsers differ in the prototypes that they give objects, which cloning evens out. */
function isSameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}
