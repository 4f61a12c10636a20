// Copies the grammars and stubs that Pleat reads at run time from their packages into dist/assets.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyGrammars } from "./grammars.js";

/** Each entry is a source, its place under dist/assets, and optionally a test for what to copy. */
const ASSETS = [
  ["node_modules/web-tree-sitter/web-tree-sitter.wasm", "web-tree-sitter.wasm"],
  // Its language server, and the standard library's stubs, which `check` reads too.
  ["node_modules/pyright/dist", "pyright", (path) => !/\.map$|fallback[\\/]stubs$|pyright\.js$/.test(path)],
  ["src/compilers/pyright-launcher.cjs", "pyright/launcher.cjs"],
  ["node_modules/@types/node", "node", (path) => !/ts5\.\d$|README/.test(path)],
  // The compiler ships in one package for each platform, and every one has the same declarations.
  [
    `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib`,
    "typescript",
    (path) => /lib$|\.d\.ts$/.test(path) && !/\.full\.|scripthost/.test(path),
  ],
];

/** Returns the sources, whose licences must ship too. */
export function copyAssets() {
  for (const [source, target, filter] of ASSETS) {
    cpSync(source, join("dist/assets", target), { recursive: true, dereference: true, filter });
  }
  writeFileSync("dist/assets/pyright/package.json", '{ "type": "commonjs" }\n');
  for (const name of ["dom", "webworker"]) splitDeclarations(`dist/assets/typescript/lib.${name}`);
  return [...ASSETS.map(([source]) => source), ...copyGrammars()];
}

const PART_LENGTH = 40_000;

/** Global declarations merge across files, so in parts they mean the same, and a lookup parses only one part. */
function splitDeclarations(stem) {
  const parts = [""];
  for (const block of readFileSync(`${stem}.d.ts`, "utf8").split(/(?<=\n\};?\r?\n)/)) {
    if (parts.at(-1).length > PART_LENGTH) parts.push("");
    parts[parts.length - 1] += block;
  }
  rmSync(`${stem}.d.ts`);
  parts.forEach((part, index) => writeFileSync(`${stem}.part${index + 1}.d.ts`, part));
}
