import type { Bundle } from "../base/bundle-loader.ts";

export const runCli: Bundle["runCli"] = async (args) => (await import("./program.ts")).runCli(args);

export const runWorker: Bundle["runWorker"] = async () => (await import("../index/worker.ts")).serveBatches();
