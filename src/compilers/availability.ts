import { tmpdir } from "node:os";
import { findExecutable } from "../base/processes.ts";
import { SERVERS } from "./servers.ts";

/** Each server's name, with why it cannot start. None is started. */
export function serverAvailability(): { name: string; isOurs: boolean; problem: string | undefined }[] {
  return SERVERS.map((server) => {
    let isOurs = true;
    const find = (name: string): string | undefined => {
      isOurs = false;
      return findExecutable([name]);
    };
    const argv = server.command({ scratch: tmpdir(), libraryPath: [], find });
    return { name: server.name, isOurs, problem: typeof argv === "string" ? argv : undefined };
  });
}
