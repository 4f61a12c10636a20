import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A folder imports only from those on earlier rows. */
const LAYERS = [
  ["base"],
  ["model"],
  ["syntax"],
  ["frameworks"],
  ["containers"],
  ["languages"],
  ["packaging"],
  ["semantics"],
  ["workspace"],
  ["store"],
  ["index"],
  ["libraries"],
  ["compilers"],
  ["artifacts"],
  ["read"],
  ["context"],
  ["check"],
  ["edit"],
  ["review"],
  ["map"],
  ["operations"],
  ["compat"],
  ["setup"],
  ["daemon"],
  ["mcp", "proxy"],
  ["cli", "index.ts"],
];

const ONLY: Record<string, string[]> = { proxy: ["base"], compat: ["base", "operations"] };

const SOURCE = new URL("../src/", import.meta.url);
const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => {
    const text = readFileSync(new URL(path, SOURCE), "utf8");
    const own = path.replaceAll("\\", "/");
    const imports = [...text.matchAll(/(?:from |import\(\s*)"(\.[^"]+\.ts)"/g)].map(([, to]) =>
      posix.join(posix.dirname(own), to),
    );
    return { path: own, text, imports };
  });

const folderOf = (path: string) => path.split("/")[0];
const layerOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder));

function edgesWhere(isWrong: (from: string, to: string) => boolean) {
  return files.flatMap(({ path, imports }) =>
    imports.filter((to) => isWrong(path, to)).map((to) => `${path} -> ${to}`),
  );
}

test("every source file is in a known layer, and its imports were found", () => {
  expect(files.map(({ path }) => folderOf(path)).filter((folder) => layerOf(folder) < 0)).toEqual([]);
  expect(edgesWhere(() => true)).toContain("index.ts -> operations/engine.ts");
});

test("a folder imports only from the layers before it", () => {
  const isWrong = (fromPath: string, toPath: string) => {
    const [from, to] = [folderOf(fromPath), folderOf(toPath)];
    return from !== to && (layerOf(to) >= layerOf(from) || !(ONLY[from]?.includes(to) ?? true));
  };
  expect(edgesWhere(isWrong)).toEqual([]);
});

test("only the registry reaches into a language's folder", () => {
  const languageOf = (path: string) => /^languages\/([^/]+)\//.exec(path)?.[1];
  const isWrong = (from: string, to: string) =>
    languageOf(to) !== undefined && languageOf(to) !== languageOf(from) && from !== "languages/registry.ts";
  expect(edgesWhere(isWrong)).toEqual([]);
});

test("all SQL is in the store", () => {
  const withSql = files.filter(({ text }) =>
    /["`](?:SELECT .* FROM|INSERT (?:OR \w+ )?INTO|CREATE TABLE|DELETE FROM) /.test(text),
  );
  expect(new Set(withSql.map(({ path }) => folderOf(path)))).toEqual(new Set(["store"]));
});
