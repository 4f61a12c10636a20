// Bundles the CLI, the library and the worker into dist/. With --types, it also writes declarations.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, readdirSync, rmSync } from "node:fs";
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
    /^(base|languages|workspace|store|index)[\\/].*\.ts$/.test(file),
  );
  for (const file of files.toSorted((a, b) => (a < b ? -1 : 1))) hash.update(readFileSync(join("src", file)));
  return hash.digest("hex").slice(0, 12);
}

rmSync("dist", { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: { pleat: "src/cli/main.ts", index: "src/index.ts", worker: "src/index/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Installed beside us: two load native code, and one is loaded on demand without an await.
  external: ["oxc-parser", "iconv-lite", "@photostructure/sqlite"],
  define: { PLEAT_INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/pleat.js", 0o755);

writeNotices([...Object.keys(metafile.inputs), ...copyAssets()]);
await writeVocabulary();

if (process.argv.includes("--types")) {
  const flags = ["--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
}
