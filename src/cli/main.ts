#!/usr/bin/env node
// Built as CommonJS, which starts sooner than an ES module does, so it has no top-level await.
import { loadBundle } from "../base/bundle-loader.ts";
import { RESIDENT_FLAG } from "../daemon/launch.ts";
import { tryResident } from "./resident.ts";

async function main(args: readonly string[]): Promise<number> {
  const [verb, ...rest] = args;
  // The proxy loads nothing of the engine, and its arguments belong to another command.
  if (verb === "proxy") return (await import("../proxy/command.ts")).runProxy(rest);
  if (verb === RESIDENT_FLAG && rest[0] && rest[1]) return loadBundle().runResident(rest[0], rest[1]);
  if (verb === "index") {
    const { restart, shouldRestartAtOnce } = await import("./first-index.ts");
    if (shouldRestartAtOnce(args)) return restart();
  }
  const { status, unsettled } = await tryResident(args);
  return status ?? loadBundle().runCli(args, unsettled);
}

void main(process.argv.slice(2)).then((status) => (process.exitCode = status));
