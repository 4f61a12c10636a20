#!/usr/bin/env node
import module from "node:module";

// Node 22 and later keep the compiled code of what is imported from here on.
module.enableCompileCache?.();

const [verb, ...rest] = process.argv.slice(2);
// The proxy loads nothing of the engine, and its arguments belong to another command.
process.exitCode =
  verb === "proxy"
    ? await (await import("../proxy/command.ts")).runProxy(rest)
    : await (await import("./program.ts")).runCli(process.argv.slice(2));
