import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SnippetRules } from "../../../model/toolchain.ts";

// Node takes the snippet for CommonJS or a module by its syntax. With `require` global, both have it.
const PRELOAD = `
const { writeFileSync } = require("node:fs");
const [reportPath] = process.argv.splice(2);
globalThis.require = require;
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);
process.on("uncaughtExceptionMonitor", (error) => {
  const isError = error instanceof Error;
  const type = !isError ? typeof error : error.name === "Error" ? error.constructor.name : error.name;
  writeFileSync(reportPath, JSON.stringify({ type, message: isError ? error.message : require("node:util").inspect(error) }));
});
`;

export const snippets: SnippetRules = {
  prepare({ code, prelude, projectRoot, folder, reportPath, memoryBytes }) {
    writeFileSync(join(folder, "package.json"), "{}");
    writeFileSync(join(folder, "preload.cjs"), PRELOAD);
    writeFileSync(join(folder, "snippet.js"), prelude === "" ? code : `${prelude}\n;${code}`);
    const packages = join(projectRoot, "node_modules");
    if (existsSync(packages)) symlinkSync(packages, join(folder, "node_modules"), "junction");
    const options = [
      `--max-old-space-size=${Math.ceil(memoryBytes / 2 ** 20)}`,
      "--disable-warning=MODULE_TYPELESS_PACKAGE_JSON",
    ];
    return [process.execPath, ...options, "--require", "./preload.cjs", "snippet.js", reportPath];
  },
  outOfMemory: /JavaScript heap out of memory/,
};
