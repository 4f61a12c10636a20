import { isDeepStrictEqual } from "node:util";
import type { Client } from "./clients.ts";
import { type Fields, isFields } from "./formats/format.ts";
import { COMMAND, isPleatScript } from "./launch.ts";

export const SERVER_NAME = "pleat";

/** The text with a `pleat` server that `words` start. Flags and fields that the user added stay. */
export function withServer(text: string, client: Client, words: readonly string[], force: boolean): string {
  const old = serverIn(text, client);
  const flags = serveFlagsOf(old);
  if (old && !flags && !force) {
    throw new Error(`its "${SERVER_NAME}" entry starts something else; --force replaces it`);
  }
  const [command, ...args] = [...words, ...usersFlags(flags ?? [], words)];
  const entry = { ...client.fields?.(), ...(flags && old), command, args };
  if (isSameData(entry, old)) return text;
  const { format, key } = client;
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
  return checked(text, client, undefined, () => client.format.remove(text, client.key, SERVER_NAME));
}

export function serverIn(text: string, { format, key }: Client): Fields | undefined {
  const servers = format.parse(text)[key] ?? {};
  if (!isFields(servers)) throw new Error(`"${key}" is not a table of servers`);
  const entry = servers[SERVER_NAME];
  return entry === undefined || isFields(entry) ? entry : {};
}

/** The command and its arguments. */
export function wordsOf({ command, args }: Fields): string[] {
  return [command, ...(Array.isArray(args) ? args : [])].filter((word) => typeof word === "string");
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
  const rest = (version: string): Fields => {
    const { [client.key]: servers, ...others } = client.format.parse(version);
    return { ...others, [client.key]: { ...(isFields(servers) && servers), [SERVER_NAME]: null } };
  };
  let cause: unknown;
  try {
    const edited = edit();
    if (isSameData(serverIn(edited, client), entry) && isSameData(rest(edited), rest(text))) return edited;
  } catch (error) {
    cause = error;
  }
  throw new Error(`"${client.key}" is written in a way that cannot be edited safely`, { cause });
}

/** Parsers differ in the prototypes that they give objects, which cloning evens out. */
function isSameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}
