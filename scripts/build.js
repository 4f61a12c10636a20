// Bundles the CLI, the library and the worker into dist/. --quick leaves out bytecode and declarations.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { copyAssets } from "./assets.js";
import { writeNotices } from "./notices.js";
import { writeVocabulary } from "./vocabulary.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Names the code that decides an index's content, so that an index made by other code is rebuilt. */
function indexerFingerprint() {
  const hash = createHash("sha256").update(readFileSync("package.json"));
  const files = readdirSync("src", { recursive: true }).filter((file) =>
    /^(base|model|syntax|languages|containers|frameworks|semantics|workspace|store|index)[\\/].*\.ts$/.test(
      file,
    ),
  );
  for (const file of files.toSorted((a, b) => (a < b ? -1 : 1))) hash.update(readFileSync(join("src", file)));
  return hash.digest("hex").slice(0, 12);
}

rmSync("dist", { recursive: true, force: true });

const shared = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Installed beside us: two load native code, and one is loaded on demand without an await.
  external: ["oxc-parser", "iconv-lite", "@photostructure/sqlite"],
  define: { PLEAT_INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  metafile: true,
  logLevel: "warning",
};

const commonJs = {
  ...shared,
  format: "cjs",
  define: { ...shared.define, "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};

const proxyApart = {
  name: "proxy-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /proxy\/command\.ts$/ }, () => ({ path: "./proxy.js", external: true })),
};

const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      proxy: "src/proxy/command.ts",
      index: "src/index.ts",
      "bundle-loader": "src/base/bundle-loader.ts",
    },
    outdir: "dist",
    format: "esm",
    splitting: true,
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
    },
  }),
  // src/base/bundle-loader.ts says why there is a second form.
  build({
    ...commonJs,
    entryPoints: ["src/cli/bundle.ts"],
    outfile: "dist/engine.cjs",
    supported: { "dynamic-import": false },
    // Its ES module declares a `require` of its own, which would hide the real one.
    alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
    minify: true,
    lineLimit: 160,
    legalComments: "none",
  }),
  build({ ...commonJs, entryPoints: ["src/cli/main.ts"], outfile: "dist/pleat.cjs", plugins: [proxyApart] }),
  build({ ...commonJs, entryPoints: ["src/index/worker-main.ts"], outfile: "dist/worker.cjs" }),
  // The script and style that every map has inside it.
  build({
    entryPoints: ["src/map/page/main.ts", "src/map/page/main.css"],
    outdir: "dist/assets/map",
    bundle: true,
    minify: true,
    target: "es2022",
    metafile: true,
    logLevel: "warning",
  }),
]);
// One character beyond ASCII would make V8 decode and hold the whole script at two bytes a character.
// esbuild leaves them only in regular expressions, where an escape means the same.
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/engine.cjs", readFileSync("dist/engine.cjs", "utf8").replace(/[\u0080-\uFFFF]/g, escape));
// Clients' configs name this file.
writeFileSync(
  "dist/pleat.js",
  '#!/usr/bin/env node\nprocess.getBuiltinModule("node:module").createRequire(import.meta.url)("./pleat.cjs");\n',
);
for (const launcher of ["dist/pleat.js", "dist/pleat.cjs"]) chmodSync(launcher, 0o755);

writeNotices([
  ...builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  // It comes bundled inside dagre.
  "node_modules/@dagrejs/graphlib",
  ...copyAssets(),
  await writeVocabulary(),
]);

if (!process.argv.includes("--quick")) {
  execFileSync(process.execPath, ["scripts/bytecode.js"], { stdio: ["ignore", "ignore", "inherit"] });
  const flags = ["--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
}
