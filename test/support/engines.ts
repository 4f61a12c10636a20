// The suite's resident engines get a folder of their own, and none may outlive its project.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export function enginesNaming(text: string): string[] {
  if (process.platform === "win32") return [];
  return execFileSync("ps", ["-Aww", "-o", "pid,args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(" --resident ") && line.includes(text));
}

export default function setUp() {
  // A socket's path must be short.
  const folder = mkdtempSync(join(process.platform === "win32" ? tmpdir() : "/tmp", "pleat-run-"));
  process.env.XDG_RUNTIME_DIR = folder;
  return async () => {
    for (let tries = 0; tries < 100 && enginesNaming(folder).length > 0; tries++) await sleep(200);
    const left = enginesNaming(folder);
    rmSync(folder, { recursive: true });
    if (left.length === 0) return;
    process.exitCode = 1;
    throw new Error(`Resident engines are still running:\n${left.join("\n")}`);
  };
}
