import type { Bundle } from "../base/bundle-loader.ts";
import type { Intent } from "../edit/commit/commit.ts";
import { ignoreClosedPipe } from "./output.ts";

export const runCli: Bundle["runCli"] = async (args, unsettled) => {
  const { runCommand } = await import("./program.ts");
  ignoreClosedPipe();
  return runCommand(args, { unsettled: unsettled as Intent | undefined });
};

export const runResident: Bundle["runResident"] = async (root, recordPath) => {
  const [{ serveResident }, { runCommand }] = await Promise.all([
    import("../daemon/server.ts"),
    import("./program.ts"),
  ]);
  await serveResident(root, recordPath, async (args, control) => {
    let isHandedBack = false;
    const status = await runCommand(args, { ...control, handBack: () => (isHandedBack = true) });
    return isHandedBack ? undefined : status;
  });
  return 0;
};

export const runWorker: Bundle["runWorker"] = async () => (await import("../index/worker.ts")).serveBatches();
