import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { CACHE, corpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { build } from "./cold.ts";
import { sampleSymbols, startServer } from "./server.ts";
import { PLEAT, median, release, times, underGit } from "./timing.ts";

/** A monorepo of `count` source files: Django and three.js side by side, as often as it takes. */
function createMonorepo(count: number): { root: string; megabytes: number } {
  const sources = (["django", "three"] as const).flatMap((name) =>
    readdirSync(corpus(name), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /\.(?:py|js)$/.test(entry.name))
      .map((entry) => join(entry.parentPath, entry.name))
      .map((from) => ({ from, path: from.slice(corpus(name).length), bytes: statSync(from).size })),
  );
  const root = mkdtempSync(join(CACHE, "monorepo-"));
  let bytes = 0;
  for (let index = 0; index < count; index++) {
    const source = sources[index % sources.length];
    const to = join(root, `part${Math.floor(index / sources.length)}`, source.path);
    mkdirSync(dirname(to), { recursive: true });
    cpSync(source.from, to);
    bytes += source.bytes;
  }
  return { root: underGit(root), megabytes: bytes / 2 ** 20 };
}

export async function measureScale(counts: number[]): Promise<void> {
  const earlier = release();
  const rows = [];
  for (const count of counts) {
    const { root, megabytes } = createMonorepo(count);
    try {
      const before = earlier && build(earlier, root);
      const used = build(PLEAT, root);
      const server = await startServer(root);
      const taken = [];
      for (const { target } of sampleSymbols(root, 400, "part0"))
        taken.push(await server.milliseconds("expand", { targets: [target] }));
      await server.close();
      rows.push({
        Files: count.toLocaleString("en"),
        "Source MB": megabytes.toFixed(0),
        "Index, s": used.seconds.toFixed(1),
        "ms a file": ((1000 * used.seconds) / count).toFixed(2),
        ...(before && {
          "Release, s": before.seconds.toFixed(1),
          "As fast": times(before.seconds / used.seconds),
        }),
        "Peak MB": used.megabytes.toFixed(0),
        "Disk MB": used.disk.toFixed(0),
        "Warm `expand`, median ms": median(taken.slice(200)).toFixed(1),
      });
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }
  printTable(rows);
}
