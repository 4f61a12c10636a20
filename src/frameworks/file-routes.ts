// What the frameworks share whose routes are the names of files.
import { ancestorsOf, childPath } from "../base/paths.ts";
import type { Script } from "./code/code.ts";
import { METHODS } from "./framework.ts";
import type { Site } from "./site.ts";

/** Without `(group)` folders, and a last `index`. */
export function routeOfFile(stem: string): string {
  const parts = stem.split("/").filter((part) => !/^\(.*\)$/.test(part));
  return `/${parts.join("/")}`.replace(/\/index$/, "");
}

/** Declares a route for each export that is named after an HTTP method. */
export function declareExports(site: Site, script: Script, path: string): void {
  for (const method of METHODS) {
    const exported = new RegExp(
      String.raw`\bexport\s+(?:(?:async\s+)?function\s+|const\s+|(?:const\s*)?\{[^}]*?(?:(\w+)\s+as\s+)?\b)${method}\b(?!\s+as\b)`,
    ).exec(script.text);
    if (!exported) continue;
    const [value] = script.valuesOf(exported[1] ?? method);
    site.route({ methods: [method], path, at: value ?? script.top, handler: value, name: method });
  }
}

/** Whether a `package.json` above the file lists the package. */
export function dependsOn({ flow }: Site, { path }: Script, name: string): boolean {
  return ancestorsOf(path).some((folder) =>
    flow.project.text(childPath(folder, "package.json"))?.includes(`"${name}":`),
  );
}
