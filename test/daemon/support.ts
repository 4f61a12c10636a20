import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { readRecord, recordPathOf } from "../../src/workspace/resident.ts";
import { BINARY, type Files, createProject, runCli } from "../support/project.ts";

export const ON = { PLEAT_DAEMON: "1", PLEAT_DEBUG: "1" };
export const USED = "resident engine used";

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** A project whose `call` asks for the resident engine, and says on stderr whether that answered. */
export function residentProject(files: Files, env: NodeJS.ProcessEnv = {}) {
  const project = createProject(files);
  const recordPath = recordPathOf(project.root) as string;
  const record = () => readRecord(recordPath)!;
  return {
    ...project,
    recordPath,
    record,
    call: (args: string[], options: Parameters<typeof runCli>[1] = {}) =>
      runCli(args, { cwd: project.root, ...options, env: { ...ON, ...env, ...options.env } }),
    /** A call that has the engine, and keeps it until its input ends. */
    occupy: async () => {
      const child = spawn(process.execPath, [BINARY, "patch", "-"], {
        cwd: project.root,
        env: { ...process.env, ...ON, ...env },
      });
      onTestFinished(() => void child.kill("SIGKILL"));
      const exited = once(child, "exit");
      await eventually(() => expect(existsSync(`${recordPath}.busy`)).toBe(true));
      return { child, exited };
    },
  };
}
