import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// This code runs from src/base/ in tests, and from a chunk directly in dist/ otherwise.
const packageRoot = dirname(fileURLToPath(import.meta.url)).replace(/[\\/](?:dist|src[\\/]base)$/, "");

/** A file that the build puts in `dist/`, such as `worker.cjs` or `assets/web-tree-sitter.wasm`. */
export function builtFile(name: string): string {
  return join(packageRoot, "dist", name);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as { version: string }).version;
}
