// The tree-sitter grammars that Pleat ships, compressed, and the notices that their licences ask for.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { splitLexers } from "./split-lexers.js";

/**
 * Each language lists its own in `grammars.json`, with a `wasm` path below `node_modules`. Most come from
 * `tree-sitter-wasm`: the makers' own packages come to 700 MB, and half of them have no WebAssembly. That
 * package holds no licences, so those entries name the makers' `repository`, `licence` and `copyright`.
 */
export const GRAMMARS = readdirSync("src/languages")
  .map((folder) => `src/languages/${folder}/grammars.json`)
  .filter((file) => existsSync(file))
  .flatMap((file) =>
    Object.entries(JSON.parse(readFileSync(file, "utf8"))).map(([name, grammar]) => ({
      ...grammar,
      file,
      name,
      source: `node_modules/${grammar.wasm}`,
    })),
  );

const CACHE = "node_modules/.cache/pleat-grammars";

/** Returns the sources, whose licences must ship too. */
export function copyGrammars() {
  for (const folder of [CACHE, "dist/assets/grammars"]) mkdirSync(folder, { recursive: true });
  const rewriter = ["split-lexers", "wasm-binary"].map((name) => readFileSync(`scripts/${name}.js`)).join("");
  for (const { name, source } of GRAMMARS) {
    const bytes = readFileSync(source);
    // Splitting and compressing them all takes longer than the rest of a build.
    const cached = `${CACHE}/${createHash("sha1").update(bytes).update(rewriter).digest("hex")}`;
    if (!existsSync(cached)) {
      const partial = `${cached}.${process.pid}`;
      const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
      writeFileSync(partial, brotliCompressSync(splitLexers(bytes), { params }));
      renameSync(partial, cached);
    }
    copyFileSync(cached, `dist/assets/grammars/${name}.wasm.br`);
  }
  return GRAMMARS.map(({ source }) => source);
}

/** The standard terms of each licence are read from a package that has them. */
export function grammarNotices() {
  const mit = readFileSync("node_modules/tree-sitter-wasm/LICENSE", "utf8");
  const terms = {
    MIT: mit.slice(mit.indexOf("Permission is hereby granted")),
    "Apache-2.0": readFileSync("node_modules/typescript/LICENSE", "utf8"),
    "CC0-1.0": "",
  };
  const collected = GRAMMARS.filter(({ wasm }) => wasm.startsWith("tree-sitter-wasm/"));
  return collected.map(({ file, repository, licence, copyright }) => {
    if (!repository || !(licence in terms))
      throw new Error(
        `${file} needs a repository, and one of these licences: ${Object.keys(terms).join(", ")}.`,
      );
    return [`${repository} (${licence})`, copyright && `Copyright (c) ${copyright}`, terms[licence].trim()]
      .filter(Boolean)
      .join("\n\n");
  });
}
