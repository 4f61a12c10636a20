import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { Engine } from "../../src/operations/engine.ts";
import { OPERATIONS } from "../../src/operations/registry.ts";
import { callsIn, usageSessions } from "../../src/store/usage.ts";
import { StateDatabase } from "../../src/store/state-database.ts";
import { connectMcp } from "../support/mcp.ts";
import { createProject, failureOf } from "../support/project.ts";

const LONG = Array.from({ length: 50 }, (_, n) => `def f${n}():\n    return "é${n}"\n`).join("\n");
const FILES = { "long.py": LONG, "tiny.py": "x = 1\n" };
const edit = (old: string, text: string) =>
  ({ target_node: "long.py", action: "REPLACE_TEXT", old, new: text }) as const;
const count = await loadTokenCounter();

function stateText(root: string) {
  return readdirSync(join(root, ".pleat"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
}

test("CLI calls are measured exactly, with losses and failures, in one session", () => {
  const { cli } = createProject(FILES);
  expect(cli("stats").stdout).toContain("No calls are recorded yet");
  const replies = [cli("expand", "f1"), cli("graph", "--budget", "100"), cli("expand", "tiny.py")].map(
    ({ stdout }) => stdout.slice(0, -1),
  );
  const failure = cli("expand", "absent").stderr.slice(0, -1);
  cli("status");

  const { session, all_time } = JSON.parse(cli("stats", "--json").stdout);
  const measured = (reply) => ({ reply_bytes: Buffer.byteLength(reply), reply_tokens: count(reply) });
  expect(session.each_call).toMatchObject([
    { ...measured(replies[0]), baseline_bytes: Buffer.byteLength(LONG), baseline_tokens: count(LONG) },
    { ...measured(replies[1]), request_tokens: count('{"budget":"100"}') },
    { ...measured(replies[2]), baseline_bytes: 6 },
    { failed: true, ...measured(failure), baseline_bytes: 0 },
  ]);
  expect(all_time).toMatchObject({ sessions: 1, calls: 4, operations: { expand: { sent: { losses: 1 } } } });
  expect(all_time.sent).toMatchObject({
    bytes: Buffer.byteLength(replies.join("") + failure),
    counted_calls: 4,
    tokens: [...replies, failure].reduce((sum, reply) => sum + count(reply), 0),
  });
  expect(cli("stats").stdout).toMatch(/tokens vs .*% saved\)\n[^]*1 call larger[^]*ALL-TIME[^]*baseline is/);
});

test("a net loss is called one, and drawn in red", async () => {
  const { pleat } = createProject(FILES);
  await pleat.text.expand({ targets: ["tiny.py"] });
  const text = await pleat.text.stats();
  expect(text).toMatch(/sent: \d+ bytes vs 6 baseline \([\d.]+% more\)/);
  expect(OPERATIONS.stats.cli?.decorate?.(text)).toContain("\u001B[31m█");
});

test("a baseline is the version that was read: from git after an edit, or else not counted", async () => {
  const { pleat, commit, read } = createProject(FILES);
  commit();
  await pleat.text.expand({ targets: ["f1"] });
  await pleat.text.patch({ patches: [edit('é1"', 'one"')], dry_run: true });
  await pleat.text.patch({ patches: [edit('é1"', 'one"')] });
  await pleat.text.patch({ patches: [edit('é2"', 'two"')] });
  expect((await pleat.stats()).session?.each_call).toMatchObject([
    { baseline_of: "sent", baseline_tokens: count(LONG) },
    { baseline_bytes: 0 },
    { baseline_of: "written", baseline_bytes: Buffer.byteLength(LONG), baseline_tokens: null },
    { baseline_of: "written", baseline_tokens: count(read("long.py")) },
  ]);
});

test("a server counts baselines when idle, and is a session of its own", async () => {
  const { root, pleat } = createProject(FILES);
  await pleat.text.search({ query: "f1" });
  const mcp = await connectMcp(root);
  const reply = await mcp.text("expand", { targets: ["f1"] });
  const state = new StateDatabase(join(root, ".pleat"));
  onTestFinished(() => state.close());
  const { id } = usageSessions(state)[0];
  await vi.waitFor(() => expect(callsIn(state, id)[0].baseline_tokens).toBe(count(LONG)), 60_000);
  const patches = [edit('é1"', 'one"')];
  await mcp.text("patch", { patches });
  await mcp.client.close();

  const { session, recent_sessions } = await pleat.stats();
  expect(recent_sessions.map(({ surface }) => surface)).toEqual(["mcp", "library"]);
  expect(session?.each_call).toMatchObject([
    { reply_tokens: count(reply) },
    { request_tokens: count(JSON.stringify({ patches })) },
  ]);
  expect(session?.written.counted_calls).toBe(2);
  const earlier = await pleat.stats({ session: recent_sessions[1].id.slice(0, 6) });
  expect(Object.keys(earlier.session!.operations)).toEqual(["search"]);
  expect(await failureOf(pleat.stats({ session: "zz" }))).toMatchObject({
    suggestions: [id, recent_sessions[1].id],
  });
});

test("half an hour of silence ends a CLI session", async () => {
  const { root, pleat } = createProject(FILES);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  for (const minutes of [0, 29, 29, 31]) {
    vi.setSystemTime(Date.now() + minutes * 60_000);
    const engine = new Engine({ project: root, surface: "cli", mayRun: false });
    await engine.invoke(OPERATIONS.graph, {}, { format: "text" }).finally(() => engine.close());
  }
  expect(await pleat.stats()).toMatchObject({ session: { calls: 1 }, all_time: { sessions: 2, calls: 4 } });
});

test("no text that a caller sent is stored", async () => {
  const { root, pleat } = createProject(FILES);
  const calls = {
    search: [
      { query: "CANARY" },
      { query: "f1|CANARY", regex: true },
      { query: "f1 CANARY", in: "{long.py,CANARY}" },
    ],
    expand: [
      { targets: ["f1", "CANARY"] },
      { targets: ["long.py"], around: "CANARY" },
      { targets: ["CANARY/../long.py"] },
    ],
    refs: [{ target: "CANARY/../long.py#f1" }],
    graph: [{ scope: "CANARY/.." }, { since: "CANARY" }, { target_node_hash: "CANARY/../long.py#f1" }],
  };
  for (const [name, inputs] of Object.entries(calls)) {
    for (const input of inputs) await Promise.allSettled([pleat[name](input), pleat.text[name](input)]);
  }
  expect(stateText(root)).toContain("search");
  expect(stateText(root)).not.toContain("CANARY");
});

test("a call that cannot be recorded is still answered, with a warning", () => {
  const { root, cli } = createProject(FILES);
  cli("index");
  // While the file is open, SQLite answers from its log.
  cli("stop");
  writeFileSync(join(root, ".pleat/state.db"), "not a database, and long enough to show it".repeat(9));
  expect(cli("search", "f1")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("long.py"),
    stderr: expect.stringMatching(/could not record.*state\.db is damaged/),
  });
});
