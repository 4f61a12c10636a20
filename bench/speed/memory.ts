import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { callEngine } from "../../src/daemon/client.ts";
import type { CommandResult } from "../../src/daemon/protocol.ts";
import { runningEngine } from "../../src/workspace/resident.ts";
import { copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { CALLS, megabytesOf, sampleSymbols, startServer } from "./server.ts";
import { PLEAT, RESIDENT, milliseconds, underGit } from "./timing.ts";

const COLUMNS = 10;
const IDLE_SECONDS = 200;

/**
 * The resident engine's memory, and an MCP server's, over mixed calls on Django. Every tenth is a command
 * line. Of each 200, two follow an edit, one is a patch and one a `context`. Then a language server is left idle.
 */
export async function measureMemory(calls: number): Promise<void> {
  const root = underGit(copyOfCorpus("django"));
  milliseconds(PLEAT, ["index"], root);
  const samples = sampleSymbols(root, 1000).filter(({ path }) => path.endsWith(".py"));
  const originals = new Map(samples.map(({ path }) => [path, readFileSync(join(root, path), "utf8")]));
  const tool = { ...RESIDENT, env: { ...RESIDENT.env, PLEAT_IDLE_SECONDS: `${IDLE_SECONDS}` } };
  milliseconds(tool, ["expand", samples[0].target], root);
  const engine = (await runningEngine(root))?.pid;
  if (!engine) throw new Error("No resident engine started.");
  const server = await startServer(root, tool.env);
  const lookups = Object.entries(CALLS);
  const rows: Record<string, string>[] = ["The engine", "The server"].map((name) => ({
    "MB after calls": name,
  }));
  for (let count = 1; count <= calls; count++) {
    const sample = samples[count % samples.length];
    const [name, inputOf] = lookups[count % lookups.length];
    if (count % 100 === 1)
      writeFileSync(join(root, sample.path), `${originals.get(sample.path)}\nedited = ${count}\n`);
    if (count % 200 === 50) await server.milliseconds("context", { task: `fix ${sample.name}` });
    else if (count % 200 === 150) {
      const edit = { old: `edited = ${count - 49}`, new: `edited = ${count}` };
      const { path } = samples[(count - 49) % samples.length];
      await command(root, "patch", JSON.stringify({ target_node: path, action: "REPLACE_TEXT", ...edit }));
    } else if (count % 10 === 5) await command(root, name, name === "search" ? sample.name : sample.target);
    else await server.milliseconds(name, inputOf(sample));
    if (count % 1000 === 0) console.error(`${count} calls: ${megabytesOf(engine).toFixed(0)} MB`);
    if (count % Math.ceil(calls / COLUMNS) === 0)
      for (const [at, megabytes] of [megabytesOf(engine), server.megabytes()].entries())
        rows[at][`${count / 1000}k`] = megabytes.toFixed(0);
  }
  await server.close();
  printTable(rows);

  const exact = (): string => milliseconds(tool, ["refs", "BaseForm.is_valid", "--exact"], root).toFixed(0);
  const [first, second, children] = [exact(), exact(), childrenOf(engine)];
  const idleSince = performance.now();
  while (childrenOf(engine) > 0) await sleep(500);
  printTable([
    {
      "`refs --exact`, ms": first,
      "Again, ms": second,
      "Language servers": children,
      "Stopped after, s": ((performance.now() - idleSince) / 1000).toFixed(0),
      "The engine's idle limit, s": IDLE_SECONDS,
      "It still runs": (await runningEngine(root))?.pid === engine ? "yes" : "no",
    },
  ]);
  milliseconds(tool, ["stop"], root);
}

/** As the CLI sends it, without the time that starting Node takes. */
async function command(root: string, ...args: string[]): Promise<void> {
  const streams = { usesColour: false, isStdinTerminal: false, isStderrTerminal: false };
  const job = { args: [...args, "--project", root], ...streams };
  // A busy engine leaves the call to its caller.
  for (let tries = 0; tries < 10; tries++) {
    const { result } = await callEngine<CommandResult>(root, job, {
      mayStart: false,
      endsOtherBuilds: false,
    });
    if (result?.status === 0) return;
    if (result) throw new Error(`${args.join(" ")} exited with ${result.status}.`);
  }
  throw new Error(`The engine did not answer ${args.join(" ")}.`);
}

function childrenOf(pid: number): number {
  const parents = spawnSync("ps", ["-A", "-o", "ppid="], { encoding: "utf8" }).stdout.split("\n");
  return parents.filter((parent) => Number(parent) === pid).length;
}
