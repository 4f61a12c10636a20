// The tree-sitter grammars that Pleat ships, compressed, and the notices that their licences ask for.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

const FROM_VSCODE = ["python", "go", "typescript", "tsx", "rust", "java", "cpp", "ruby", "php"];

const FROM_MAKERS = {
  "c-sharp": "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm",
  kotlin: "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm",
};

/**
 * Taken from `tree-sitter-wasm`, which holds no licences: the makers' own packages come to 700 MB, and
 * half of them have no WebAssembly. Each row is the makers' repository, the licence and its holder.
 */
const FROM_COLLECTION = {
  bash: ["tree-sitter/tree-sitter-bash", "MIT", "2017 Max Brunsfeld"],
  clojure: ["sogaiu/tree-sitter-clojure", "CC0-1.0"],
  css: ["tree-sitter/tree-sitter-css", "MIT", "2018 Max Brunsfeld"],
  dart: ["UserNobody14/tree-sitter-dart", "MIT", "2020-2023 UserNobody14 and others"],
  elixir: ["elixir-lang/tree-sitter-elixir", "Apache-2.0"],
  erlang: ["WhatsApp/tree-sitter-erlang", "Apache-2.0"],
  graphql: ["joowani/tree-sitter-graphql", "MIT", "2021 bkegley"],
  groovy: ["murtaza64/tree-sitter-groovy", "MIT", "2024 Murtaza Javaid"],
  haskell: ["tree-sitter/tree-sitter-haskell", "MIT", "2014 Max Brunsfeld"],
  hcl: ["tree-sitter-grammars/tree-sitter-hcl", "Apache-2.0"],
  julia: ["tree-sitter/tree-sitter-julia", "MIT", "2018 Max Brunsfeld, GitHub"],
  lua: ["tree-sitter-grammars/tree-sitter-lua", "MIT", "2021 Munif Tanjim"],
  objc: ["tree-sitter-grammars/tree-sitter-objc", "MIT", "2023 Amaan Qureshi"],
  ocaml: ["tree-sitter/tree-sitter-ocaml", "MIT", "2020 Max Brunsfeld and Pieter Goetschalckx"],
  perl: ["tree-sitter-perl/tree-sitter-perl", "MIT", '2025 Avishai "Veesh" Goldman'],
  powershell: ["airbus-cert/tree-sitter-powershell", "MIT", "2023 Airbus CERT"],
  proto: ["coder3101/tree-sitter-proto", "MIT", "2024-2025 Mohammad Ashar Khan"],
  r: ["r-lib/tree-sitter-r", "MIT", "2025 tree-sitter-r authors"],
  scala: ["tree-sitter/tree-sitter-scala", "MIT", "2018 Max Brunsfeld and GitHub"],
  solidity: ["JoranHonig/tree-sitter-solidity", "MIT", "2020 Joran Honig"],
  sql: ["DerekStride/tree-sitter-sql", "MIT", "2021 Derek Stride"],
  swift: ["alex-pinkus/tree-sitter-swift", "MIT", "2021 alex-pinkus"],
  zig: ["tree-sitter-grammars/tree-sitter-zig", "MIT", "2024 Amaan Qureshi"],
};

const SOURCES = [
  ...FROM_VSCODE.map((name) => [name, `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`]),
  ...Object.entries(FROM_MAKERS),
  ...Object.keys(FROM_COLLECTION).map((name) => [
    name,
    `tree-sitter-wasm/out/${name}/tree-sitter-${name}.wasm`,
  ]),
].map(([name, path]) => [name, `node_modules/${path}`]);

const CACHE = "node_modules/.cache/pleat-grammars";

/** Returns the sources, whose licences must ship too. */
export function copyGrammars() {
  for (const folder of [CACHE, "dist/assets/grammars"]) mkdirSync(folder, { recursive: true });
  for (const [name, source] of SOURCES) {
    const bytes = readFileSync(source);
    // Compressing them all takes longer than the rest of a build.
    const cached = `${CACHE}/${createHash("sha1").update(bytes).digest("hex")}`;
    if (!existsSync(cached)) {
      const partial = `${cached}.${process.pid}`;
      writeFileSync(partial, brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }));
      renameSync(partial, cached);
    }
    copyFileSync(cached, `dist/assets/grammars/${name}.wasm.br`);
  }
  return SOURCES.map(([, source]) => source);
}

/** The standard terms of each licence are read from a package that has them. */
export function grammarNotices() {
  const mit = readFileSync("node_modules/tree-sitter-wasm/LICENSE", "utf8");
  const terms = {
    MIT: mit.slice(mit.indexOf("Permission is hereby granted")),
    "Apache-2.0": readFileSync("node_modules/typescript/LICENSE", "utf8"),
  };
  return Object.values(FROM_COLLECTION).map(([repository, licence, holder]) =>
    [`github.com/${repository} (${licence})`, holder && `Copyright (c) ${holder}`, terms[licence]?.trim()]
      .filter(Boolean)
      .join("\n\n"),
  );
}
