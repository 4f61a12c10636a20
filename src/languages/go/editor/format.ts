import { spawnSync } from "node:child_process";
import { sep } from "node:path";
import { findExecutable } from "../../../base/processes.ts";

const TIMEOUT_MILLISECONDS = 5000;

/** By the user's own gofmt, which reads nothing but its input. One that came with the project is not run. */
export function format(text: string, root: string): string | undefined {
  const gofmt = findExecutable(["gofmt"]);
  if (gofmt === undefined || gofmt.startsWith(root + sep)) return undefined;
  const options = {
    input: text,
    encoding: "utf8",
    timeout: TIMEOUT_MILLISECONDS,
    maxBuffer: 2 ** 26,
    windowsHide: true,
  } as const;
  const { status, stdout } = spawnSync(gofmt, options);
  return status === 0 ? stdout : undefined;
}
