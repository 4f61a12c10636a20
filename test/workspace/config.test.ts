import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = {
  "a.py": "def a(): pass\n",
  "b.go": "package b\nfunc B() {}\n",
  "gen/c.py": "def c(): pass\n",
};

test("a BOM, comments and trailing commas are fine, and a change takes effect at once", async () => {
  const { pleat, write } = createProject(FILES);
  expect(await pleat.index()).toMatchObject({ files: 3, symbols: 3 });
  write({
    ".pleat/config.json":
      '\uFEFF{\r\n  // Only Python.\r\n  "languages": ["python",],\r\n  "ignorePatterns": ["./gen/**"],\r\n}',
  });
  expect(await pleat.index()).toMatchObject({
    files: 2,
    symbols: 1,
    skipped: [{ path: "b.go", reason: expect.stringContaining("languages") }],
  });
});

test.each([
  ['{\n  "maxBatchSise": 5\n}', /config\.json:2: unknown key "maxBatchSise"\. Did you mean "maxBatchSize"/],
  ['{\n\n  "maxBatchSize": "5"\n}', /config\.json:3: wrong value "5" for "maxBatchSize"/],
  [
    '{\n  "languages": [\n    "go",\n    "cobol"\n  ]\n}',
    /config\.json:4: wrong value "cobol" for "languages"/,
  ],
  ['{\n  "version": 2\n}', /config\.json:2: .*reads version 1/],
  ['{\n  "maxBatchSize": 5,\n  "maxBatchSize": 6\n}', /config\.json:3: "maxBatchSize" is given twice/],
  ['{\n  "languages": [\n}', /config\.json:3: not valid JSON/],
  ["[]", /config\.json:1: wrong value for the file/],
])("a wrong config is named with its line: %j", async (config, message) => {
  const { pleat } = createProject({ ...FILES, ".pleat/config.json": config });
  expect(await failureOf(pleat.graph())).toMatchObject({
    code: "INVALID_CONFIG",
    message: expect.stringMatching(message),
  });
});

test("SALC's config is read where Pleat has none", async () => {
  const { pleat, write } = createProject({ ...FILES, ".salc/config.json": '{"ignorePatterns": ["gen/**"]}' });
  expect((await pleat.index()).files).toBe(2);
  write({ ".pleat/config.json": "{}" });
  expect((await pleat.index()).files).toBe(3);
});
