import { accessSync, constants, readFileSync, readlinkSync, statSync } from "node:fs";
import { builtFile } from "../base/installation.ts";

/** Names the installed code, and the Node that runs it. */
export function installedBuild(): string {
  const bundle = builtFile("engine.cjs");
  const { size, mtimeMs, ino } = statSync(bundle, { throwIfNoEntry: false }) ?? {};
  return JSON.stringify([bundle, size, mtimeMs, ino, process.version]);
}

/**
 * What a process cannot take on for one call. An engine must neither reach past its caller's sandbox nor
 * be held back by another's, and under other mounts the same path is another folder.
 */
export function standingOf(root: string): string {
  return JSON.stringify([
    root,
    String(statSync(root, { bigint: true, throwIfNoEntry: false })?.ino),
    mayWrite(root),
    process.getegid?.(),
    process.getgroups?.(),
    process.env.NODE_OPTIONS ?? "",
    processSpace(),
    process.platform === "linux" ? confinement() : [],
  ]);
}

export function processSpace(): string {
  return process.platform === "linux" ? readlinkSync("/proc/self/ns/pid") : "";
}

/** All that a sandbox on macOS shows of itself. */
function mayWrite(root: string): boolean {
  try {
    accessSync(root, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function confinement(): string[] {
  return [
    ...["mnt", "user"].map((kind) => readlinkSync(`/proc/self/ns/${kind}`)),
    ...(readFileSync("/proc/self/status", "latin1").match(/^(?:CapEff|NoNewPrivs|Seccomp\w*):.*/gm) ?? []),
    ...(readFileSync("/proc/self/limits", "latin1").match(/^Max file size.*/m) ?? []),
  ];
}
