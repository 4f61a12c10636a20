#!/usr/bin/env node
import { loadBundle } from "../base/bundle-loader.ts";

const [verb, ...rest] = process.argv.slice(2);
// The proxy loads nothing of the engine, and its arguments belong to another command.
process.exitCode =
  verb === "proxy"
    ? await (await import("../proxy/command.ts")).runProxy(rest)
    : await loadBundle(verb).runCli(process.argv.slice(2));
