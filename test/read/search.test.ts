import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = `
  //- README.md
  Call parseConfig (once).
  //- a/early.ts
  import { parseConfig } from "../src/config";
  export function start() {
    return parseConfig("a.*b");
  }
  //- src/config.ts
  export function parseConfigFile() {}
  export function parseConfig(text: string) {
    // Refuses an expired token.
    return retry(text);
  }
  //- app/[id]/page.yaml
  parseConfig: true
`;

test("an exact name comes first, and hits stand under their symbol", async () => {
  expect(await createProject(FILES).pleat.text.search({ query: "parseConfig" })).toBe(
    [
      "src/config.ts",
      " parseConfig 2-5: export function parseConfig(text: string)",
      " parseConfigFile 1: export function parseConfigFile() {}",
      "a/early.ts",
      ' 1: import { parseConfig } from "../src/config";',
      " start 2-4",
      '  3: return parseConfig("a.*b");',
      "README.md",
      " 1: Call parseConfig (once).",
      "app/[id]/page.yaml",
      " 1: parseConfig: true",
    ].join("\n"),
  );
});

test.each([
  [{ query: "a.*b" }, ["a/early.ts:3"]],
  [{ query: "(once)" }, ["README.md:1"]],
  [{ query: "refuses an" }, ["src/config.ts:3"]],
  [{ query: "tokens expire" }, ["src/config.ts:3"]],
  [{ query: "config file parse" }, ["src/config.ts:1"]],
  [{ query: "^\\s+return \\w+\\(t", regex: true }, ["src/config.ts:4"]],
  [{ query: "(?i)REFUSES", regex: true }, ["src/config.ts:3"]],
  [{ query: "an[[:space:]][[:lower:]_]+", regex: true }, ["src/config.ts:3"]],
  [{ query: "\\Aexport", regex: true }, ["src/config.ts:1"]],
  [{ query: "true\\s*\\z", regex: true }, ["app/[id]/page.yaml:1"]],
  [{ query: "\\p{Lu}all|\\\\h", regex: true }, ["README.md:1"]],
  [{ query: "parseConfig", in: "*.md" }, ["README.md:1"]],
  [{ query: "parseConfig", in: "a" }, ["a/early.ts:1", "a/early.ts:3"]],
  [{ query: "parseConfig", in: "app/[id]" }, ["app/[id]/page.yaml:1"]],
  [{ query: '" OR * NEAR(' }, []],
])("%j finds %j", async (input, expected) => {
  const { hits } = await createProject(FILES).pleat.search(input);
  expect(hits.map(({ path, line }) => `${path}:${line}`)).toEqual(expected);
});

test("a miss suggests names, and exits with 1", () => {
  const { status, stdout } = createProject(FILES).cli("search", "parseConfgi");
  expect([status, stdout]).toEqual([1, expect.stringContaining("Similar names: parseConfig")]);
});

test("a bad regex, an endless one and a glob that matches nothing are each explained", async () => {
  const { pleat } = createProject({ "a.txt": `${"a".repeat(60)}!\n` });
  expect(await failureOf(pleat.search({ query: "(", regex: true }))).toMatchObject({ code: "INVALID_INPUT" });
  expect(await failureOf(pleat.search({ query: "a", in: "*.rs" }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
  });
  expect(await failureOf(pleat.search({ query: "^(a+)+$", regex: true }))).toMatchObject({
    code: "LIMIT_EXCEEDED",
  });
  expect((await pleat.search({ query: "a!" })).total).toBe(1);
});

test.each(["a\\hb", "\\Qa\\E", "\\pL", "\\x{61}", "[[:^alpha:]]"])(
  "%s is refused, not searched for as something else",
  async (query) => {
    const { pleat } = createProject({ "a.txt": "a b\n" });
    expect(await failureOf(pleat.search({ query, regex: true }))).toMatchObject({ code: "INVALID_INPUT" });
  },
);

test("CRLF is one line break", async () => {
  const { pleat } = createProject({ "a.txt": "a\r\nb\r\n\r\nc\r\n" });
  expect((await pleat.search({ query: "^$", regex: true })).hits.map(({ line }) => line)).toEqual([3]);
});

test("a search that stops at its limit says that the total is not exact", async () => {
  const { pleat } = createProject({ "a.txt": `${"a\n".repeat(50_001)}b\n` });
  expect(await pleat.search({ query: "a", budget: 200 })).toMatchObject({ total: 50_000, capped: true });
  expect(await pleat.search({ query: "b" })).not.toHaveProperty("capped");
});

test("of a very long line, the part around the match is shown", async () => {
  const { pleat } = createProject({ "data.json": `${"0,".repeat(5000)}needle${",0".repeat(5000)}` });
  expect((await pleat.search({ query: "needle" })).hits[0].text).toMatch(/^….{50,70}needle.{80,100}…$/);
});
