// Eight callers write a file, ask about it at once and patch two shared files, while the engine is killed.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, watch, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { withScratchFolder } from "../../src/base/scratch-folder.ts";
import { kill } from "../../src/daemon/busy.ts";
import { runningEngine } from "../../src/workspace/resident.ts";
import { run } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { PLEAT, milliseconds, underGit } from "./timing.ts";

const CALLERS = ["cli", "cli", "cli", "cli", "cli", "cli", "mcp", "mcp"] as const;
const LEDGERS = ["ledger_a.py", "ledger_b.py"];
const ENV = { ...PLEAT.env, PLEAT_DAEMON: "1", PLEAT_DEBUG: "1" };

export interface StressResult {
  /** Each stale answer, failed call, lost or doubled patch, and thing left behind. */
  faults: string[];
  calls: number;
  byEngine: number;
  kills: number;
  /** Calls whose engine was killed under them. */
  cut: number;
}

interface Caller {
  ask(verb: "expand" | "search" | "refs", subject: string): Promise<string>;
  patch(patches: object[]): Promise<string>;
  close(): Promise<void>;
}

export async function measureStress(rounds: number): Promise<void> {
  const { faults, calls, byEngine, kills, cut } = await stress(rounds, 20);
  printTable([
    { Calls: calls, "By the engine": byEngine, Kills: kills, "Calls cut": cut, Faults: faults.length },
  ]);
  for (const fault of faults) console.log(fault);
  if (faults.length > 0) process.exitCode = 1;
}

/** An engine lives for up to `lifetime` rounds. Every second one then dies within a write. */
export function stress(rounds: number, lifetime: number): Promise<StressResult> {
  return withScratchFolder("stress", async (root) => {
    write(root, "shared.py", "def target(): ...\n");
    for (const ledger of LEDGERS) write(root, ledger, "last = 0\n");
    milliseconds(PLEAT, ["index"], underGit(root));
    mkdirSync(join(root, ".pleat/journal"), { mode: 0o700 });
    const faults: string[] = [];
    let log = "";
    const finished = new AbortController();
    let started = 0;
    const killing = keepKilling(root, lifetime, () => started, finished.signal);
    await Promise.all(
      CALLERS.map(async (kind, at) => {
        const caller = await (kind === "cli" ? cliCaller : mcpCaller)(root, (text) => (log += text));
        let last: Written | undefined;
        while (started < rounds) {
          const round = ++started;
          const now = writeNext(root, at, round, last);
          faults.push(...(await playRound(caller, round, now, last)));
          last = now;
        }
        await caller.close();
      }),
    );
    finished.abort();
    const kills = await killing;
    milliseconds(PLEAT, ["stop"], root);
    // Of two engines that started at once, one ends within a second.
    await sleep(2000);
    faults.push(...ledgerFaults(root, rounds), ...leftBehind(root));
    const count = (text: string): number => log.split(text).length - 1;
    return {
      faults,
      kills,
      calls: 2 * rounds,
      byEngine: count("engine used"),
      cut: count("ended during the call"),
    };
  });
}

interface Written {
  readonly path: string;
  readonly name: string;
}

/** In place and to the same size, over the old file, under a new name, or in a new folder. */
function writeNext(root: string, caller: number, round: number, last: Written | undefined): Written {
  const name = `user_${caller}_${String(round).padStart(6, "0")}`;
  const text = `from shared import target\ndef ${name}(): target()\n`;
  const way = last ? Math.floor(Math.random() * 4) : 3;
  const path =
    last && way < 2 ? last.path : `caller_${caller}/${way === 3 ? `${round}/` : ""}file_${round}.py`;
  write(root, way === 1 ? `${path}.new` : path, text);
  if (way === 1) renameSync(join(root, `${path}.new`), join(root, path));
  if (last && last.path !== path) rmSync(join(root, last.path));
  return { path, name };
}

async function playRound(
  caller: Caller,
  round: number,
  now: Written,
  last: Written | undefined,
): Promise<string[]> {
  const questions = [
    ["expand", now.name],
    ["search", now.name.slice(0, -6)],
    ["refs", "shared.py#target"],
  ] as const;
  const [verb, subject] = questions[round % questions.length];
  const failure = (error: unknown): string => `failed: ${String(error)}`;
  const answer = await caller.ask(verb, subject).catch(failure);
  const isFresh =
    !answer.startsWith("failed") && answer.includes(now.name) && !(last && answer.includes(last.name));
  // Applied twice, it would add its line twice.
  const edit = { action: "REPLACE_TEXT", old: "last = 0", new: `entry_${round} = 1\nlast = 0` };
  const reply = await caller
    .patch(LEDGERS.map((ledger) => ({ target_node: ledger, ...edit })))
    .catch(failure);
  return [
    ...(isFresh ? [] : [`Round ${round}: ${verb} did not show ${now.name} alone: ${answer}`]),
    ...(/^applied /m.test(reply) ? [] : [`Round ${round}: the patch's reply was: ${reply}`]),
  ];
}

function cliCaller(root: string, log: (text: string) => void): Promise<Caller> {
  const call = (args: string[], input = ""): Promise<string> =>
    new Promise((resolve, reject) => {
      const child = execFile(
        PLEAT.argv[0],
        [PLEAT.argv[1], ...args],
        { cwd: root, env: ENV },
        (error, out, err) => {
          log(err);
          if (error) reject(error);
          else resolve(out);
        },
      );
      child.stdin?.end(input);
    });
  return Promise.resolve({
    ask: (verb, subject) => call([verb, subject]),
    patch: (patches) => call(["patch", "-"], JSON.stringify(patches)),
    close: () => Promise.resolve(),
  });
}

async function mcpCaller(root: string, log: (text: string) => void): Promise<Caller> {
  const transport = new StdioClientTransport({
    command: PLEAT.argv[0],
    args: [PLEAT.argv[1], "serve", "--project", root],
    env: JSON.parse(JSON.stringify(ENV)),
    stderr: "pipe",
  });
  transport.stderr?.on("data", (chunk) => log(String(chunk)));
  const client = new Client({ name: "stress", version: "1" });
  await client.connect(transport);
  const call = async (name: string, input: Record<string, unknown>): Promise<string> => {
    const { isError, content } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(text);
    return text;
  };
  const fields = { expand: "targets", search: "query", refs: "target" };
  return {
    ask: (verb, subject) => call(verb, { [fields[verb]]: subject }),
    patch: (patches) => call("patch", { patches }),
    close: () => client.close(),
  };
}

async function keepKilling(
  root: string,
  lifetime: number,
  round: () => number,
  finished: AbortSignal,
): Promise<number> {
  let kills = 0;
  while (!finished.aborted) {
    const engine = await runningEngine(root);
    const last = round() + (engine ? Math.random() * lifetime : 0);
    do await sleep(Math.random() * 100);
    while (round() < last && !finished.aborted);
    if (!engine) continue;
    if (kills % 2 === 1) await nextWrite(root, finished);
    if ((await runningEngine(root))?.pid !== engine.pid) continue;
    kill(engine.pid);
    kills++;
  }
  return kills;
}

/** Resolves as a change set begins, or as it replaces its first file. */
function nextWrite(root: string, signal: AbortSignal): Promise<void> {
  const [folder, file] = Math.random() < 0.5 ? [".pleat/journal", "pending.json"] : [".", LEDGERS[0]];
  return new Promise((resolve) => {
    const watcher = watch(join(root, folder), { signal }, (_, name) => name === file && watcher.close());
    watcher.on("close", resolve);
  });
}

function ledgerFaults(root: string, rounds: number): string[] {
  return LEDGERS.flatMap((ledger) => {
    const text = readFileSync(join(root, ledger), "utf8");
    return Array.from({ length: rounds }, (_, at) => at + 1).flatMap((round) => {
      const count = text.split(`entry_${round} =`).length - 1;
      return count === 1 ? [] : `Round ${round}: its patch is in ${ledger} ${count} times.`;
    });
  });
}

function leftBehind(root: string): string[] {
  const processes = run("ps", ["-Aww", "-o", "pid,args"]).split("\n");
  return [
    ...processes.filter((line) => line.includes(root)),
    ...readdirSync(root).filter((name) => name.endsWith(".tmp")),
  ].map((each) => `Left behind: ${each}`);
}

function write(root: string, path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
