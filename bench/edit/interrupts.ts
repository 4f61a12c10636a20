// Cuts multi-file patches short with real signals, works on some by hand, and looks for bytes that were lost.
// tsx bench/edit/interrupts.ts [--cli PATH] [--rounds 200] [--seed 1]
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

export interface Options {
  /** A script for Node, or a link to one, as npm installs it. */
  readonly cli: string;
  readonly rounds: number;
  readonly seed: number;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGKILL", "SIGKILL"] as const;
const DEEDS = ["nothing", "edit", "edit", "finish", "finish and commit", "commit"] as const;
const PATHS = Array.from({ length: 12 }, (_, index) => `part${index % 3}/file${index}.txt`);

type Texts = Record<string, string>;

/** What happened how often, and each broken promise. */
export async function interruptPatches({
  cli,
  rounds,
  seed,
}: Options): Promise<{ counts: Record<string, number>; faults: string[] }> {
  let state = seed;
  const random = (below: number): number =>
    ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % below;
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pleat-interrupts-")));
  const counts: Record<string, number> = {};
  const faults: string[] = [];
  const count = (what: string): number => (counts[what] = (counts[what] ?? 0) + 1);
  const read = (): Texts =>
    Object.fromEntries(PATHS.map((path) => [path, fs.readFileSync(join(root, path), "utf8")]));
  const write = (texts: Texts): void =>
    Object.entries(texts).forEach(([path, text]) => fs.writeFileSync(join(root, path), text));
  const git = (...args: string[]): Buffer =>
    execFileSync(
      "git",
      [
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.invalid",
        "-c",
        "commit.gpgsign=false",
        ...args,
      ],
      { cwd: root },
    );
  const pleat = (...args: string[]): string =>
    spawnSync(process.execPath, [cli, ...args], { cwd: root, encoding: "utf8" }).stdout;
  const isPending = (): boolean => fs.existsSync(join(root, ".pleat/journal/pending.json"));
  const differing = (a: Texts, b: Texts): string[] => PATHS.filter((path) => a[path] !== b[path]);

  try {
    for (const path of PATHS) fs.mkdirSync(join(root, path, ".."), { recursive: true });
    write(Object.fromEntries(PATHS.map((path) => [path, "\n"])));
    git("init", "-q");
    git("add", "-A");
    for (let round = 1; round <= rounds; round++) {
      const signal = SIGNALS[random(SIGNALS.length)] ?? "SIGKILL";
      const deed = DEEDS[random(DEEDS.length)] ?? "nothing";
      const fault = (what: string): number => faults.push(`round ${round} (${signal}, ${deed}): ${what}`);
      // Uncommitted, so that only the work tree has it.
      const old = Object.fromEntries(
        PATHS.map((path) => [path, `the user's ${path}, round ${round}\nold\n`]),
      );
      const patched = Object.fromEntries(
        PATHS.map((path) => [path, `the user's ${path}, round ${round}\nnew\n`]),
      );
      write(old);
      const patches = PATHS.map((path) => ({
        target_node: path,
        action: "REPLACE_TEXT",
        old: "old",
        new: "new",
      }));
      const child = spawn(process.execPath, [cli, "patch", JSON.stringify(patches)], {
        cwd: root,
        stdio: "ignore",
      });
      const exited = once(child, "exit");
      // The commit is a few milliseconds of the run, so most cuts wait for a point within it.
      const [stage, file] = [random(8), PATHS[random(PATHS.length)] ?? ""];
      const { ino } = fs.statSync(join(root, file));
      const start = performance.now();
      const delay = random(300);
      const isDue = (): boolean =>
        stage === 0
          ? performance.now() - start > delay
          : (stage < 3 && isPending()) || fs.statSync(join(root, file)).ino !== ino;
      while (!isDue() && performance.now() - start < 20_000) pause(0.05);
      child.kill(signal);
      await exited;
      count(signal);

      const cut = read();
      const wasPending = isPending();
      const written = differing(cut, old).length;
      const isPartial = written > 0 && written < PATHS.length;
      if (wasPending) count("cut inside the commit");
      if (isPartial) count("cut with some files written");
      if (signal !== "SIGKILL" && (isPartial || wasPending)) fault("the signal did not wait for the commit");

      const edited = PATHS.filter((path) => deed === "edit" && (random(4) === 0 || path === file));
      const byHand = deed.startsWith("finish")
        ? Object.fromEntries(differing(cut, patched).map((path) => [path, patched[path] ?? ""]))
        : Object.fromEntries(edited.map((path) => [path, `${cut[path]}by hand\n`]));
      write(byHand);
      if (deed.endsWith("commit")) git("commit", "-q", "--allow-empty", "-am", `round ${round}`);
      if (deed !== "nothing") count("then worked on by hand");

      const left = read();
      const reply = pleat("status");
      const now = read();
      const reverted = differing(now, left);
      for (const path of reverted) {
        if (path in byHand || deed.endsWith("commit")) fault(`LOST the user's work in ${path}`);
        else if (now[path] !== old[path]) fault(`LOST the earlier text of ${path}`);
      }
      const holdsPatch = PATHS.filter((path) => now[path]?.includes("\nnew\n")).length;
      if (holdsPatch > 0 && holdsPatch < PATHS.length) {
        count("left half applied, and named");
        if (deed === "nothing") fault("half applied");
        if (!/^Recovery.*half applied/m.test(reply)) fault("half applied, and not named");
      }
      if (wasPending && !reply.includes("Recovery")) fault("the recovery was not told");
      if (reverted.length > 0) {
        count("reverted, and that undone");
        pleat("undo");
        if (differing(read(), left).length > 0) fault("the recovery could not be undone");
      }
      if (git("ls-files", "--others", "--exclude-standard").length > 0) fault("a temporary file was left");
    }
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
  return { counts, faults };
}

function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({
    options: {
      cli: { type: "string", default: fileURLToPath(new URL("../../dist/pleat.cjs", import.meta.url)) },
      rounds: { type: "string", default: "200" },
      seed: { type: "string", default: "1" },
    },
  });
  const { counts, faults } = await interruptPatches({
    cli: resolve(values.cli),
    rounds: Number(values.rounds),
    seed: Number(values.seed),
  });
  console.log([...faults, ...Object.entries(counts).map(([what, times]) => `${what}: ${times}`)].join("\n"));
  console.log(`${values.rounds} patches, ${faults.length} faults`);
  process.exitCode = faults.length > 0 ? 1 : 0;
}
