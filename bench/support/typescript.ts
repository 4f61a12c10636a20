import { createRequire } from "node:module";
import { join } from "node:path";
import { npmPackages } from "./corpora.ts";

/** The compiler's classic API, which TypeScript 7 no longer has. */
export function loadTypeScript() {
  return createRequire(join(npmPackages("typescript5", ["typescript@5"]), "package.json"))("typescript");
}
