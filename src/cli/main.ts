#!/usr/bin/env node
import { isLookup, loadBundle } from "../base/bundle-loader.ts";

const [verb, ...rest] = process.argv.slice(2);
// The proxy loads nothing of the engine, and its arguments belong to another command.
process.exitCode =
  verb === "proxy"
    ? await (await import("../proxy/command.ts")).runProxy(rest)
    : await loadBundle(verb).runCli(process.argv.slice(2));

// Tearing the heap down would add a tenth to a lookup's time. All that must be saved has been by now.
if (isLookup(verb) || verb === "index" || verb === "context")
  process.stderr.write("", () => process.stdout.write("", () => process.exit()));
