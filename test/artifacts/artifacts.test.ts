import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cutContent } from "../../src/artifacts/actions.ts";
import { readArtifact } from "../../src/artifacts/index.ts";
import { sha256 } from "../../src/base/hashes.ts";
import { artifactAt } from "../../src/operations/audit/artifact.ts";
import { openStateDirectory } from "../../src/workspace/state-directory.ts";
import { createProject, failureOf, runCli, scratchFolder, startCli, writeFiles } from "../support/project.ts";

const LONG = `x${"🙂 line\r\n".repeat(2000)}`;

test("content comes back whole, in chunks and by a prefix of its hash", async () => {
  const { pleat, root } = createProject({});
  const { id = "", ...stored } = await pleat.artifact({ action: "put", content: LONG });
  expect(id).toBe(sha256(LONG));
  expect(stored).toMatchObject({ compressed: true, chunk_count: 4, size: Buffer.byteLength(LONG) });
  expect(readArtifact(openStateDirectory(root), `artifact:${id.slice(0, 6)}`)).toBe(LONG);
  const chunks = await Promise.all(
    [0, 1, 2, 3].map((index) => pleat.artifact({ action: "chunk", id, index })),
  );
  expect(chunks.map(({ content = "" }) => Buffer.from(content).toString()).join("")).toBe(LONG);
  expect((await failureOf(pleat.artifact({ action: "chunk", id, index: 4 }))).code).toBe("INVALID_INPUT");
  expect(await pleat.text.artifact({ action: "get", id, budget: 100 })).toMatch(
    /cut; the rest: artifact chunk/,
  );
  expect((await pleat.artifact({ action: "copy", id })).content).toContain(LONG);
});

test("a prefix that several share, or none, is refused", async () => {
  const root = scratchFolder();
  const ids = [];
  for (let at = 0; at < 17; at++)
    ids.push((await artifactAt(root, { action: "put", content: `${at}` })).id?.[0]);
  const shared = ids.find((letter, at, all) => all.indexOf(letter) < at);
  expect((await failureOf(artifactAt(root, { action: "delete", id: shared }))).code).toBe("AMBIGUOUS_TARGET");
  expect((await failureOf(artifactAt(root, { action: "delete", id: "*" }))).code).toBe("TARGET_NOT_FOUND");
  expect(await artifactAt(root, { action: "list", limit: 2 })).toMatchObject({
    count: 17,
    artifacts: [{ id: sha256("16") }, { id: sha256("15") }],
  });
});

test("a ttl ends an artifact unless it is pinned, and a second put never shortens a life", async () => {
  const root = scratchFolder();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  await artifactAt(root, { action: "put", content: "brief", ttl: 5 });
  const pinned = await artifactAt(root, { action: "put", content: "pinned", ttl: 5, pin: true });
  await artifactAt(root, { action: "put", content: "kept", tags: ["a"] });
  expect((await artifactAt(root, { action: "put", content: "kept", ttl: 1, tags: ["b"] })).tags).toEqual([
    "a",
    "b",
  ]);
  vi.advanceTimersByTime(6000);
  expect((await failureOf(artifactAt(root, { action: "get", id: sha256("brief") }))).code).toBe(
    "TARGET_NOT_FOUND",
  );
  expect((await artifactAt(root, { action: "gc" })).removed).toEqual([sha256("brief")]);
  expect((await artifactAt(root, { action: "list", pinned: false })).count).toBe(1);
  expect((await failureOf(artifactAt(root, { action: "delete", id: pinned.id }))).message).toContain(
    "is pinned",
  );
  await artifactAt(root, { action: "pin", id: pinned.id, unpin: true });
  await artifactAt(root, { action: "gc" });
  expect(readdirSync(join(root, "objects"))).toEqual([sha256("kept")]);
});

test("damage is found on read, and repaired by a put", async () => {
  const root = scratchFolder();
  const { id = "" } = await artifactAt(root, { action: "put", content: LONG });
  writeFileSync(join(root, "objects", id), "other");
  expect((await failureOf(artifactAt(root, { action: "get", id }))).message).toContain("damaged");
  await artifactAt(root, { action: "put", content: LONG, uncompressed: true });
  expect(await artifactAt(root, { action: "get", id })).toMatchObject({ content: LONG, compressed: false });
});

test("a file is masked, and one that is restricted, private or outside is refused", async () => {
  const outside = scratchFolder();
  writeFiles(outside, { "notes.txt": "outside" });
  const { pleat, root } = createProject({
    "keys.py": "# @ai:restrict\ndef key():\n    return 'hunter2'\n",
    "keys.py.bak": "# @ai:restrict\nKEY = 'hunter2'\n",
    ".env": "KEY=hunter2\n",
    ".gitignore": "*.log\n",
    "test.log": "FAILED\n",
    ".pleat/journal/1": "hunter2",
  });
  symlinkSync(outside, join(root, "link"), "junction");
  const { id, redacted } = await pleat.artifact({ action: "put", file: "keys.py" });
  expect(redacted).toBe(true);
  expect((await pleat.artifact({ action: "get", id })).content).not.toContain("hunter2");
  expect((await pleat.artifact({ action: "put", file: "test.log" })).size).toBe(7);
  const codes = [];
  for (const file of [
    ".env",
    "keys.py.bak",
    ".pleat/journal/1",
    "link/notes.txt",
    join(outside, "notes.txt"),
  ])
    codes.push((await failureOf(pleat.artifact({ action: "put", file }))).code);
  expect(codes).toEqual([
    "ACCESS_RESTRICTED",
    "ACCESS_RESTRICTED",
    "PROTECTED_PATH",
    "PATH_OUTSIDE_REPOSITORY",
    "PATH_OUTSIDE_REPOSITORY",
  ]);
});

test("a store whose objects folder is a symlink is not written through", async () => {
  const [root, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(elsewhere, join(root, "objects"), "junction");
  expect((await failureOf(artifactAt(root, { action: "put", content: "x" }))).message).toContain("symlink");
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("the CLI reads stdin, and projects share a configured root", { timeout: 60_000 }, () => {
  const [first, second, store] = [scratchFolder(), scratchFolder(), join(scratchFolder(), "new")];
  const env = { PLEAT_ARTIFACT_ROOT: store };
  const [id = ""] = runCli(["artifact", "put", "--tag", "log"], {
    cwd: first,
    input: "a\nb\n",
    env,
  }).stdout.split(" ");
  expect(runCli(["artifact", "get", id], { cwd: second, env }).stdout).toBe("a\nb\n");
  expect(existsSync(join(first, ".pleat/artifacts"))).toBe(false);
  expect(runCli(["artifact", "get", id, "--ttl", "1"], { cwd: second, env }).status).toBe(2);
});

test("processes that put and collect at once lose nothing", { timeout: 120_000 }, async () => {
  const { pleat, root } = createProject({});
  const commands = ["a", "b", "c", "a", "b", "a"]
    .map((text) => ["put", "--content", text])
    .concat([["gc"], ["gc"]]);
  const results = await Promise.all(commands.map((words) => startCli(["artifact", ...words], root)));
  expect(results.map(({ status, stderr }) => `${status}${stderr}`)).toEqual(Array(8).fill("0"));
  for (const text of "abc")
    expect((await pleat.artifact({ action: "get", id: sha256(text) })).content).toBe(text);
  expect((await pleat.artifact({ action: "stats" })).count).toBe(3);
});

test("a copy that is cut points to the chunk in which it stops", () => {
  const content = `artifact:${"0".repeat(64)}\n${"x".repeat(9000)}`;
  const copy = { data: { id: "0", content, truncated: false }, text: content };
  expect(cutContent(copy, 5020).text).toMatch(/--index 0$/);
  expect(cutContent(copy, 5100).text).toMatch(/--index 1$/);
});
