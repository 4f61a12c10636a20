#!/usr/bin/env node
// Built as CommonJS, which starts sooner than an ES module does, so it has no top-level await.
import { loadBundle } from "../base/bundle-loader.ts";

const [verb, ...rest] = process.argv.slice(2);
// The proxy loads nothing of the engine, and its arguments belong to another command.
const finished =
  verb === "proxy"
    ? import("../proxy/command.ts").then(({ runProxy }) => runProxy(rest))
    : loadBundle(verb).runCli(process.argv.slice(2));
void finished.then((status) => (process.exitCode = status));
