import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "../base/paths.ts";
import { findExecutable } from "../base/processes.ts";
import { CLIENTS, type Client, rulesOf } from "./clients.ts";
import { HOOK_FILES } from "./hook/clients.ts";

/** The clients that are installed, or that the project has settings for. None of them is started. */
export function presentClients(root: string): Client[] {
  return CLIENTS.filter((client) => {
    const user = client.userConfig?.();
    const ours = [rulesOf(client).path, HOOK_FILES[client.name]?.path ?? ""];
    const isThere = (sign: string): boolean => {
      if (sign.startsWith("~/")) return existsSync(join(homedir(), sign.slice(2)));
      return sign.startsWith("./")
        ? isUsers(root, sign.slice(2), ours)
        : findExecutable([sign]) !== undefined;
    };
    return (
      client.signs.some(isThere) ||
      (client.projectConfigs ?? []).some((path) => existsSync(join(root, path))) ||
      (user !== undefined && existsSync(join(user.base, user.path)))
    );
  });
}

/** A folder that only holds what an earlier `init` wrote is no sign of its client. */
function isUsers(root: string, path: string, ours: readonly string[]): boolean {
  if (!existsSync(join(root, path)) || ours.includes(path)) return false;
  const mayBeOurs = ours.some((each) => isWithin(path, each)) && statSync(join(root, path)).isDirectory();
  const names = mayBeOurs ? readdirSync(join(root, path)) : [];
  return names.length === 0 || names.some((name) => isUsers(root, `${path}/${name}`, ours));
}
