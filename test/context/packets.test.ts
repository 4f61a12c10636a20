import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { howShown } from "../../src/store/grounding.ts";
import { StateDatabase } from "../../src/store/state-database.ts";
import { createProject, failureOf } from "../support/project.ts";
import { SHOP, longFunction } from "./shop.ts";

const countTokens = await loadTokenCounter();
const idIn = (text: string) => /^packet (p\d+)/.exec(text)?.[1] ?? "";

test("no reply exceeds its budget, from 100 tokens up", async () => {
  const { pleat, write } = createProject(SHOP);
  write({
    "long.py": longFunction("process", "discount"),
    [`${"deep/".repeat(30)}税率.py`]: `def total_税率():\n    return "${"🌍<|endoftext|>".repeat(300)}"\n`,
  });
  const words = fc.constantFrom(
    "total",
    "discount",
    "vat_rate",
    "queue",
    "税率",
    "headers",
    "items",
    "zebra",
    "\n",
  );
  const request = fc.record({
    task: fc.array(words, { maxLength: 8 }).map((some) => `crash ${some.join(" ")}`),
    targets: fc.subarray(["process", "Cart", "long.py", "shop/tax.py:1-4", "total_税率"]),
    evidence: fc.subarray(['File "shop/tax.py", line 6, in vat_rate\nKeyError: 1', "Error: 🌍 ".repeat(900)]),
    mode: fc.constantFrom("safe" as const, "balanced" as const, "aggressive" as const),
    budget: fc.oneof(fc.integer({ min: 100, max: 200 }), fc.integer({ min: 100, max: 3000 })),
  });
  await fc.assert(
    fc.asyncProperty(request, async (input) => {
      const text = await pleat.text.context(input);
      const again = { ...input, packet: idIn(text) };
      const replies = [
        text,
        JSON.stringify(await pleat.context(input)),
        await pleat.text.context(again),
        await pleat.text.context({ ...again, inspect: true }),
        JSON.stringify(await pleat.context({ ...again, inspect: true })),
      ];
      for (const reply of replies) expect(countTokens(`${reply}\n`)).toBeLessThanOrEqual(input.budget);
    }),
    { numRuns: 25, seed: 5 },
  );
});

test("whole source is what expand shows, and is grounded; folded source is not", async () => {
  const { pleat, root, write } = createProject(SHOP);
  write({ "long.py": longFunction("process", "discount") });
  const { sources, coverage } = await pleat.context({ targets: ["vat_rate", "process"] });
  const [whole, folded] = sources;
  const state = new StateDatabase(join(root, ".pleat"));
  expect(sources.map(({ path, content_hash }) => howShown(state, path, content_hash))).toEqual([
    "whole",
    "partly",
  ]);
  state.close();
  expect(folded?.folded).toBeDefined();
  expect(whole).toMatchObject((await pleat.expand({ targets: ["vat_rate"] })).nodes[0]!);
  expect(coverage).toContainEqual({
    kind: "source",
    target: "shop/tax.py#vat_rate",
    path: "shop/tax.py",
    id: whole!.id,
    content_hash: whole!.content_hash,
    sha256: sha256(whole!.source),
    tokens: countTokens(whole!.source),
  });
});

test("a follow-up from another process sends only what is new or changed", async () => {
  const { pleat, cli, read, write } = createProject(SHOP);
  const { packet } = await pleat.context({ targets: ["vat_rate", "round_cents"] });
  write({ "shop/tax.py": `# moved down\n${read("shop/tax.py").replace("int(amount", "round(amount")}` });

  const targets = ["vat_rate", "round_cents", "Pop"].flatMap((name) => ["--target", name]);
  const added = JSON.parse(cli("context", "--packet", packet, ...targets, "--json").stdout);
  expect(added).toMatchObject({ packet, revision: 2, quality: { estimate: 1 } });
  expect(added.sources.map(({ name }: { name: string }) => name)).toEqual(["round_cents", "Queue.Pop"]);

  const { revision, coverage, sources } = await pleat.context({ packet, inspect: true });
  expect({ revision, sources }).toEqual({ revision: 2, sources: [] });
  expect(coverage.filter(({ kind }) => kind === "source")).toHaveLength(4);
});

test("follow-ups complete a folded symbol without repeating a line", async () => {
  const { pleat } = createProject({ "long.py": longFunction("process", "discount", 80) });
  const replies = [await pleat.text.context({ task: "discount", budget: 500 })];
  const packet = idIn(replies[0]!);
  expect((await pleat.context({ packet, inspect: true })).loss.entries).toMatchObject([
    { target: "long.py#process", reason: "folded" },
  ]);
  replies.push(await pleat.text.context({ packet, budget: 500 }), await pleat.text.context({ packet }));
  const steps = replies.join("\n").match(/step_\d+/g)!;
  expect([steps.length, new Set(steps).size]).toEqual([79, 79]);
  expect(replies[0]).not.toMatch(/0x\w+/);
  expect(replies[2]).toMatch(/process 0x\w+/);
});

test("a packet below its floor says so", async () => {
  const { pleat } = createProject({ "long.py": longFunction("process", "discount") });
  const input = { targets: ["process"], quality_floor: 0.95 };
  expect(await pleat.context(input)).toMatchObject({
    risk: "high",
    quality: { floor: 0.95, satisfied: false },
  });
  expect(await pleat.text.context(input)).toContain("Quality is below 0.95");
  expect(await pleat.context({ ...input, budget: 9000 })).toMatchObject({
    risk: "low",
    quality: { estimate: 1 },
  });
});

test("a risky callee comes as source, and a plain one as a contract", async () => {
  const { pleat } = createProject(`
    //- release.py
    import subprocess

    def label(version):
        return "v" + str(version)

    def push(tag):
        subprocess.run(["git", "push", tag])

    def release(version):
        push(label(version))
  `);
  const balanced = await pleat.context({ targets: ["release"] });
  expect(balanced.sources).toMatchObject([{ name: "release" }, { name: "push", escalated: "process-spawn" }]);
  expect(balanced.contracts).toMatchObject([{ name: "label" }]);
  const aggressive = await pleat.context({ targets: ["release"], mode: "aggressive" });
  expect(aggressive.contracts.map(({ name }) => name)).toEqual(["push", "label"]);
});

test("stored packets hold no source, task or evidence", async () => {
  const { pleat, root } = createProject(SHOP);
  await pleat.context({ task: "vat_rate marmalade", evidence: ["KeyError: gooseberry"] });
  const folder = join(root, ".pleat");
  const files = readdirSync(folder).filter((name) => name.startsWith("state.db"));
  const stored = files.map((name) => readFileSync(join(folder, name), "latin1")).join("");
  expect(stored).toContain("shop/tax.py#vat_rate");
  expect(stored).not.toMatch(/RATES\[country\]|marmalade|gooseberry/);
});

test("bad requests name their cause", async () => {
  const { pleat } = createProject(SHOP);
  expect(await failureOf(pleat.context({ task: " " }))).toMatchObject({ code: "INVALID_INPUT" });
  expect((await failureOf(pleat.context({ inspect: true }))).message).toContain('needs "packet"');
  expect((await failureOf(pleat.context({ packet: "p1", task: "x" }))).message).toContain("no packet p1");
  expect(await failureOf(pleat.context({ targets: ["vat_rat"] }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: ["vat_rate"],
  });
});
