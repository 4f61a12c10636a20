// Each folder beside this file is a release, as record.ts recorded it.
import { mkdirSync, readFileSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Database } from "../../src/store/sqlite.ts";
import { openStateDirectory } from "../../src/workspace/state-directory.ts";
import { BINARY, createProject, failureOf, scratchFolder } from "../support/project.ts";
import { REQUIRED, SAMPLE, surfaceOf } from "./surface.ts";

const RELEASES = readdirSync(import.meta.dirname).filter((name) => !name.includes("."));
const recorded = (release: string, name: string) =>
  JSON.parse(readFileSync(join(import.meta.dirname, release, name), "utf8"));

test("all that a release offered to programs is still there", async () => {
  const now = await surfaceOf(dirname(BINARY), scratchFolder());
  expect(RELEASES).toContain("1275335");
  for (const release of RELEASES) {
    const breaks = Object.entries<string[]>(recorded(release, "interface.json")).flatMap(([part, facts]) => {
      if (!now[part]) return `${part} is gone`;
      const lost = facts.filter((fact) => !fact.endsWith(REQUIRED) && !now[part].includes(fact));
      const demanded = now[part].filter((fact) => fact.endsWith(REQUIRED) && !facts.includes(fact));
      return [
        ...lost.map((fact) => `${part}: lost ${fact}`),
        ...demanded.map((fact) => `${part}: now ${fact}`),
      ];
    });
    expect(breaks, release).toEqual([]);
  }
});

describe.each(RELEASES)("what release %s stored", (release) => {
  const { time, replies, files, databases } = recorded(release, "state.json");

  /** As a minute after the recording, since proposals and packets expire. */
  function restore() {
    vi.useFakeTimers({ toFake: ["Date"], now: time + 60_000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const project = createProject({});
    const { fingerprint } = openStateDirectory(project.root);
    const own = (text: string) => text.replaceAll("FINGERPRINT", fingerprint);
    for (const [path, text] of Object.entries<string>(files))
      project.write({ [path]: Buffer.from(own(text), "latin1") });
    for (const [path, statements] of Object.entries<string[]>(databases)) {
      mkdirSync(dirname(join(project.root, path)), { recursive: true });
      const database = new Database(join(project.root, path));
      database.exec(own(statements.join("\n")));
      database.close();
    }
    return project;
  }

  test("the config still binds", async () => {
    const { pleat } = restore();
    expect((await failureOf(pleat.expand({ targets: ["wrong.py"] }))).code).toBe("ACCESS_RESTRICTED");
    expect((await failureOf(pleat.expand({ targets: ["broken.py"] }))).message).toContain("ignored");
    const invented = { target_node: "tax", old: "RATE", new: "RAET" };
    expect((await failureOf(pleat.patch({ patches: [invented] }))).code).toBe("VALIDATION_FAILED");
  });

  test("statistics, ids, hashes, packets and proposals hold", async () => {
    const { pleat, read } = restore();
    expect((await pleat.stats({})).all_time.sent).toMatchObject({
      bytes: expect.toSatisfy((n) => n >= replies.usage.bytes),
    });
    expect(await pleat.text.context({ packet: replies.packet, inspect: true })).toContain("tax");
    await pleat.patch({ proposal: replies.proposal });
    expect(read("shop.py")).toContain("RATE * n");
    const { id, content_hash } = replies.node;
    await pleat.patch({
      patches: [{ target_node: id, action: "DELETE_NODE", based_on_content_hash: content_hash }],
    });
    expect(read("shop.py")).not.toContain("def guess");
  });

  test("artifacts read back whole", async () => {
    const { pleat } = restore();
    const { artifacts } = await pleat.artifact({ action: "list" });
    expect(artifacts).toEqual(expect.arrayContaining(replies.artifacts));
    const contents = replies.artifacts.map(
      async ({ id }) => (await pleat.artifact({ action: "get", id })).content,
    );
    expect(await Promise.all(contents)).toEqual(["a long log\n".repeat(200), "plain"]);
  });

  test("its change set is undone", async () => {
    const { pleat, read } = restore();
    expect(read("shop.py")).toContain("RATE = 3");
    await pleat.undo({ id: replies.change });
    for (const path of ["shop.py", "test_shop.py"]) expect(read(path)).toBe(SAMPLE[path]);
  });

  test("a commit of its that was cut short is recovered", async () => {
    const { pleat, root, read, write } = restore();
    const journal = join(root, ".pleat/journal");
    renameSync(join(journal, replies.change, "change.json"), join(journal, "pending.json"));
    write({ "test_shop.py": SAMPLE["test_shop.py"] });
    await pleat.index({});
    expect(read("shop.py")).toBe(SAMPLE["shop.py"]);
  });
});
