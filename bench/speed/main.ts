// Speed, memory and disk, beside codegraph and ripgrep in the same run. Needs git, rg and GNU time.
// Usage: npm run bench -- [cold] [worktree] [commands] [server] [memory] [stress] [scale] [huge] [corpus...] [--release PATH]
// A number sets how many calls `memory` makes, and how many rounds `stress` plays.
import { cpus } from "node:os";
import { measureColdIndex, measureWorktree } from "./cold.ts";
import { measureCommands } from "./commands.ts";
import { measureMemory } from "./memory.ts";
import { measureScale } from "./scale.ts";
import { measureServer } from "./server.ts";
import { measureStress } from "./stress.ts";

const count = process.argv.map(Number).find((each) => each > 0);

const PARTS: Record<string, () => void | Promise<void>> = {
  cold: measureColdIndex,
  worktree: measureWorktree,
  commands: measureCommands,
  server: measureServer,
  memory: () => measureMemory(count ?? 50_000),
  stress: () => measureStress(count ?? 500),
  scale: () => measureScale([2000, 20_000]),
  huge: () => measureScale([2000, 100_000]),
};

const named = Object.keys(PARTS).filter((part) => process.argv.includes(part));
console.log(`${cpus().length} × ${cpus()[0].model}, ${process.platform}, Node ${process.version}`);
for (const part of named.length > 0 ? named : Object.keys(PARTS).filter((each) => each !== "huge")) {
  console.log(`\n${part}\n`);
  await PARTS[part]();
}
