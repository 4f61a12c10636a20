import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CORPUS_NAMES, cached, corpus, debianPackage, run } from "../support/corpora.ts";

function fromNpm(spec: string, folder: string): void {
  run("npm", ["pack", "--silent", spec], folder);
  for (const archive of readdirSync(folder)) {
    run("tar", ["-xzf", archive, "--strip-components=1"], folder);
    rmSync(join(folder, archive));
  }
}

function fromDebian(inside: string): (name: string, folder: string) => void {
  return (name, folder) =>
    cpSync(join(debianPackage(name), inside), folder, { recursive: true, verbatimSymlinks: true });
}

const APPLICATIONS: Record<string, [spec: string, install: (spec: string, folder: string) => void]> = {
  pm2: ["pm2@5.4.3", fromNpm],
  ungit: ["ungit@1.5.28", fromNpm],
  httpie: ["httpie", fromDebian("usr/lib/python3/dist-packages")],
  beets: ["beets", fromDebian("usr/share/beets")],
  "git-lfs": [
    "golang-github-git-lfs-git-lfs-dev",
    fromDebian("usr/share/gocode/src/github.com/git-lfs/git-lfs"),
  ],
};

/** By name, the way to a folder that may be indexed. */
export const SUBJECTS: ReadonlyMap<string, () => string> = new Map([
  ...CORPUS_NAMES.map(
    (name) =>
      [
        name,
        () =>
          cached(`dead-code-${name}`, (folder) =>
            cpSync(corpus(name), folder, { recursive: true, verbatimSymlinks: true }),
          ),
      ] as const,
  ),
  ...Object.entries(APPLICATIONS).map(
    ([name, [spec, install]]) =>
      [name as string, () => cached(`dead-code-${name}`, (folder) => install(spec, folder))] as const,
  ),
]);
