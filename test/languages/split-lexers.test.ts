import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../scripts/grammars.js";
import { Reader, SECTION, readSections } from "../../scripts/wasm-binary.js";
import { grammarBytes } from "../../src/syntax/tree-sitter.ts";

const functionSizes = (module) =>
  new Reader(readSections(module).find(({ id }) => id === SECTION.code).content).list(
    (reader) => reader.sized().length,
  );

test("no grammar has a function that V8 would take seconds to optimise", async () => {
  for (const { name } of GRAMMARS)
    expect(Math.max(...functionSizes(await grammarBytes(name))), name).toBeLessThan(45_000);
});

const COMPARE = `
  import { readFileSync } from "node:fs";
  import { brotliDecompressSync } from "node:zlib";
  import { Language, Parser } from "web-tree-sitter";
  await Parser.init();
  const treesOf = async (bytes, texts) => {
    const parser = new Parser().setLanguage(await Language.load(bytes));
    const shape = (node) => [node.type, node.startIndex, node.endIndex, node.children.map(shape)];
    return texts.map((text) => JSON.stringify(shape(parser.parse(text).rootNode)));
  };
  const results = {};
  for (const [name, source, texts] of JSON.parse(readFileSync(0, "utf8"))) {
    const shipped = brotliDecompressSync(readFileSync("dist/assets/grammars/" + name + ".wasm.br"));
    results[name] = [await treesOf(shipped, texts), await treesOf(readFileSync(source), texts)];
  }
  console.log(JSON.stringify(results));`;

test("a split lexer gives the trees of the one that it was made from", async () => {
  const samples = new Map();
  for (const file of readdirSync(new URL("../conformance/fixtures", import.meta.url))) {
    const id = file.replace(".ts", "");
    samples.set(id, (await import(`../conformance/fixtures/${id}.ts`)).fixture.source);
  }
  const foreign = `${samples.get("rust")} é 0x1F 1e-3 '\\u{1F30D}' <<= ?. \0`;
  const split = GRAMMARS.filter(({ source }) =>
    functionSizes(readFileSync(source)).some((size) => size > 20_000),
  ).map(({ name, source }) => [name, source, [samples.get(name.replace("-", "")), foreign]]);
  expect(split.map(([name]) => name)).toEqual(expect.arrayContaining(["swift", "powershell", "php"]));

  // Under the flag, the whole lexers are not optimised.
  const printed = execFileSync(process.execPath, ["--liftoff-only", "--input-type=module", "-e", COMPARE], {
    input: JSON.stringify(split),
    encoding: "utf8",
  });
  for (const [name, [shipped, original]] of Object.entries(JSON.parse(printed)))
    expect(shipped, name).toEqual(original);
});
