import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Engine } from "../src/operations/engine.ts";
import { bareSchema } from "../src/operations/input.ts";
import type { Operation } from "../src/operations/operation.ts";
import { ALL_OPERATIONS } from "../src/operations/registry.ts";
import { createProject } from "./support/project.ts";

// Every restricted name and value has this word in it. No input below does, so no reply can echo it.
const CANARY = /zqxcanary/i;

const FILES = `
  //- vault.py
  def visible(n):
      return locked(n) + Vault().open() + 1

  # @ai:restrict
  def locked(n, salt="zqxcanary-default"):
      """zqxcanary doc"""
      import zqxcanary_module
      def zqxcanary_inner(): raise ZqxcanaryError("zqxcanary")
      return visible(zqxcanary_undefined())

  class Vault:
      def open(self): return self.key() + 1
      # @ai:secret
      def key(self):
          self.zqxcanary_field = zqxcanary_maker()
          return "zqxcanary"
  //- keys.ts
  /**
   * zqxcanary doc
   * @ai:no-read
   */
  export const keys = { zqxcanaryKey: "zqxcanary" };
  export function visibleToo() { return keys && 1; }
  //- keys.go
  package keys

  // @ai:secret
  func Hidden() string { return "zqxcanary" + zqxcanaryHelper() }
  //- broken.py
  # @ai:restrict
  def zqxcanary_broken(:
  //- vault.py.bak
  # @ai:restrict
  def locked(): return "zqxcanary"
  //- .env
  KEY=zqxcanary
`;

const PATHS = ["vault.py", "keys.ts", "keys.go", "broken.py", "vault.py.bak", ".env"];
const TARGETS = [
  ...PATHS,
  "visible",
  "locked",
  "Vault",
  "Vault.key",
  "Vault.open",
  "keys",
  "Hidden",
  "vault.py:1-17",
  "vault.py:7",
  "vault.py:2-6",
];
const WORDS = [
  "zqx",
  "zqxcanar",
  "z.x\\w+",
  ".",
  "return",
  "locked salt key",
  'File "vault.py", line 9, in locked',
  "locked(1, 2, 3)",
];

const patch = fc.oneof(
  fc.constant({ target_node: "Vault.open", action: "REPLACE_TEXT", old: "+ 1", new: "+ 1 + 0" }),
  fc.record({
    target_node: fc.constantFrom(...TARGETS),
    action: fc.constant("REPLACE_TEXT"),
    old: fc.constantFrom("+ 1", "&& 1", "zqx", "return"),
    new: fc.constantFrom("+ 1 + 0", "("),
  }),
  fc.record({
    target_node: fc.constantFrom(...TARGETS),
    action: fc.constantFrom("REPLACE_NODE", "RENAME", "INSERT_AFTER"),
    value: fc.constant("pass_by"),
  }),
  fc.record({
    target_node: fc.constantFrom(...TARGETS),
    action: fc.constantFrom("DELETE_NODE", "DELETE_FILE"),
  }),
);

/** Inputs come from each operation's own schema, so a new operation or field is covered unasked. */
function valuesFor(schema): fc.Arbitrary<unknown> {
  const { def } = bareSchema(schema)._zod as { def: Record<string, never> };
  if (def.type === "boolean") return fc.boolean();
  if (def.type === "number") return fc.constantFrom(0, 0.5, 1, 2, 3, 4, 2000, 2000);
  if (def.type === "enum") return fc.constantFrom(...Object.values(def.entries));
  if (def.type === "array") return fc.array(valuesFor(def.element), { minLength: 1, maxLength: 2 });
  return def.type === "string" ? fc.constantFrom(...TARGETS, ...WORDS) : patch;
}

/** The required fields, mostly the first positional one, and up to two others. */
function inputsFor({ input, runFields = [], cli }: Operation) {
  const keys = Object.keys(input.shape).filter((key) => !runFields.includes(key));
  const required = keys.filter((key) => !input.shape[key].safeParse(undefined).success);
  const others = keys.filter((key) => !required.includes(key));
  const main = cli?.positional?.slice(0, 1) ?? [];
  const valid = fc
    .tuple(fc.constantFrom(main, main, []), fc.subarray(others, { maxLength: Math.min(2, others.length) }))
    .chain((chosen) =>
      fc.record(
        Object.fromEntries([...required, ...chosen.flat()].map((key) => [key, valuesFor(input.shape[key])])),
      ),
    )
    .filter((each) => input.safeParse(each).success);
  return fc.sample(valid, { seed: 5, numRuns: keys.length === 0 ? 1 : 80 });
}

test("restricted text is in no reply of any operation that runs no code, and in no index or state file", async () => {
  const project = createProject(FILES);
  project.commit("Fix locked in the vault");
  project.write({ "vault.py": `${project.read("vault.py")}\nUNCOMMITTED = 1\n` });
  const engine = new Engine({ project: project.root, surface: "library", mayRun: false });
  onTestFinished(() => engine.close());

  const succeeded = new Set<string>();
  const operations = ALL_OPERATIONS.filter(({ effect }) => effect !== "execute");
  for (const operation of operations) {
    for (const input of inputsFor(operation)) {
      const reply = await engine.invoke(operation, input, { format: "json" }).then(
        ({ data, text }) => succeeded.add(operation.name) && { data, text },
        (error) => ({ error }),
      );
      const call = `${operation.name} ${JSON.stringify(input)}`;
      expect(JSON.stringify(reply), call).not.toMatch(CANARY);
      expect("error" in reply && reply.error.code, `${call}: ${JSON.stringify(reply)}`).not.toBe(
        "INTERNAL_ERROR",
      );
    }
  }
  expect(operations.map(({ name }) => name).filter((name) => !succeeded.has(name))).toEqual([]);

  // The private journal alone may hold raw bytes.
  const stored = readdirSync(join(project.root, ".pleat"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes("journal"))
    .map((entry) => ({ name: entry.name, text: readFileSync(join(entry.parentPath, entry.name), "latin1") }));
  expect(stored.filter(({ text }) => CANARY.test(text)).map(({ name }) => name)).toEqual([]);
  expect(stored.some(({ name, text }) => name.startsWith("index.db") && text.includes("visibleToo"))).toBe(
    true,
  );
  expect(project.read("vault.py")).toMatch(CANARY);
});
