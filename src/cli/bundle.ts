import type { Bundle } from "../base/bundle-loader.ts";

export const runCli: Bundle["runCli"] = async (args) => {
  const listing = (await import("./head-start.ts")).listProjectAhead(args);
  const { runCli: run } = await import("./program.ts");
  return run(args, listing);
};

export const runWorker: Bundle["runWorker"] = async () => (await import("../index/worker.ts")).serveBatches();
