import { appendFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { ProjectIndex } from "../../src/index/project-index.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { discoverFiles } from "../../src/workspace/discovery.ts";
import { FolderEvents, FolderListings } from "../../src/workspace/folder-watches.ts";
import { openStateDirectory } from "../../src/workspace/state-directory.ts";
import { Watcher } from "../../src/workspace/watcher.ts";
import { createProject, scratchFolder } from "../support/project.ts";

const linux = test.skipIf(process.platform !== "linux");

const WATCHES = { events: FolderEvents, listings: FolderListings };

function watchedIndex(project: ReturnType<typeof createProject>, kind: keyof typeof WATCHES = "events") {
  const { root, read } = project;
  const watcher = new Watcher(root, new WATCHES[kind](root));
  const index = new ProjectIndex(root, openStateDirectory(root), () => "", watcher);
  onTestFinished(() => index.close());
  return async function expectFresh() {
    const config = loadConfig(root);
    const { files } = await index.refresh(config);
    index.release();
    const onDisk = [...discoverFiles(root, config)].map(([path, { skipReason }]) => [
      path,
      skipReason ? "" : sha256(read(path)),
    ]);
    expect(Object.fromEntries(files.all.map(({ path, hash }) => [path, hash]))).toEqual(
      Object.fromEntries(onDisk),
    );
  };
}

linux.each(["events", "listings"] as const)(
  "with %s, an edit needs no scan, and a new file does",
  async (kind) => {
    const { root, write } = createProject({ "src/a.py": "", "src/b.py": "" });
    const [watcher, config] = [new Watcher(root, new WATCHES[kind](root)), loadConfig(root)];
    onTestFinished(() => watcher.close());
    const known = watcher.scan(config);
    const all = [...known].map(([path, { stamp }]) => ({ path, stamp }));
    const touched = () => watcher.touchedFiles(config, { all, get: (path) => known.get(path) });
    expect(await touched()).toEqual(new Map());
    write({ "src/a.tmp": "x = 1\n" });
    renameSync(join(root, "src/a.tmp"), join(root, "src/a.py"));
    expect([...((await touched()) ?? []).keys()]).toEqual(["src/a.py"]);
    write({ "src/c.py": "" });
    expect(await touched()).toBeUndefined();
  },
);

linux("a change after a flood of events is seen", async () => {
  const project = createProject({ "a.txt": "", "b.txt": "", "c.txt": "" });
  const expectFresh = watchedIndex(project);
  await expectFresh();
  for (let n = 0; n < 20_000; n++) appendFileSync(join(project.root, n % 2 === 0 ? "a.txt" : "b.txt"), "x");
  project.write({ "c.txt": "lost in the overflow" });
  await expectFresh();
});

test.each(["events", "listings"] as const)(
  "with %s, changes to settled folders and git's rules are seen",
  async (kind) => {
    const project = createProject({
      "a/b/x.txt": "",
      "a/y.txt": "",
      "a/z.log": "",
      "a/.gitignore": ".gitignore\n",
    });
    const excludes = join(scratchFolder(), "ignore");
    project.git("init", "-q");
    project.git("config", "core.excludesFile", excludes);
    const expectFresh = watchedIndex(project, kind);
    const changes = [
      () => project.write({ "a/b/new.txt": "new" }),
      () => appendFileSync(join(project.root, "a/b/x.txt"), "in place"),
      () => appendFileSync(join(project.root, "a/.gitignore"), "y.txt\n"),
      () => appendFileSync(excludes, "*.log\n"),
      () => project.write({ ".git/info/exclude": "new.txt\n" }),
    ];
    for (const change of changes) {
      // Until then, no stamp is trusted.
      await sleep(60);
      await expectFresh();
      change();
      await expectFresh();
    }
  },
);

linux.each([
  ["events", false],
  ["events", true],
  ["listings", true],
] as const)(
  "an index watched by %s is never stale, whatever happens to the tree (git: %s)",
  async (kind, withGit) => {
    const folder = fc.constantFrom("a", "a/b", "c", "c/d");
    const file = fc
      .tuple(fc.oneof(folder, fc.constant(".")), fc.constantFrom("x.txt", "y.txt"))
      .map((parts) => parts.join("/"));
    const step = fc.oneof(
      { weight: 5, arbitrary: fc.record({ write: file, text: fc.string() }) },
      {
        weight: 1,
        arbitrary: fc.record({
          write: fc.constantFrom(".gitignore", "a/.gitignore"),
          text: fc.constantFrom("", "b/", "c/\nx.txt"),
        }),
      },
      { weight: 1, arbitrary: fc.record({ create: folder }) },
      { weight: 2, arbitrary: fc.record({ remove: fc.oneof(file, folder) }) },
      { weight: 2, arbitrary: fc.record({ move: fc.oneof(fc.tuple(file, file), fc.tuple(folder, folder)) }) },
      { weight: 1, arbitrary: fc.record({ link: fc.oneof(file, folder) }) },
      { weight: 1, arbitrary: fc.constant({ track: true }) },
      { weight: 1, arbitrary: fc.constant({ other: true }) },
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(step, { minLength: 1, maxLength: 2 }), { minLength: 8, maxLength: 14 }),
        async (rounds) => {
          const project = createProject({ "a/x.txt": "", "x.txt": "" });
          const at = (path: string) => join(project.root, path);
          if (withGit) project.git("init", "-q");
          const expectFresh = watchedIndex(project, kind);
          await expectFresh();
          for (const round of rounds) {
            for (const change of round) {
              if ("other" in change) await project.pleat.index();
              try {
                if ("write" in change) project.write({ [change.write]: change.text });
                else if ("create" in change) mkdirSync(at(change.create), { recursive: true });
                else if ("remove" in change) rmSync(at(change.remove), { recursive: true });
                else if ("move" in change) renameSync(at(change.move[0]), at(change.move[1]));
                else if ("link" in change) symlinkSync("nowhere", at(change.link));
                else if ("track" in change && withGit) project.git("add", "--force", "--", ".", ":!.pleat");
              } catch (error) {
                // A random step may not be possible in this tree.
                expect(error).toHaveProperty("syscall");
              }
            }
            await expectFresh();
          }
        },
      ),
      { seed: Number(process.env.PLEAT_TEST_SEED ?? 3), numRuns: Number(process.env.PLEAT_TEST_RUNS ?? 20) },
    );
  },
);
