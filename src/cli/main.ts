#!/usr/bin/env node
const [verb, ...rest] = process.argv.slice(2);
// The proxy loads nothing of the engine, and its arguments belong to another command.
if (verb === "proxy") process.exitCode = await (await import("../proxy/command.ts")).runProxy(rest);
