// The benchmarks' corpora and tools come from package registries into a cache outside the project.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

export const CACHE = process.env.PLEAT_BENCH_CACHE ?? join(tmpdir(), "pleat-bench");

export const CORPUS_NAMES = ["django", "effect", "three", "go"] as const;
export type CorpusName = (typeof CORPUS_NAMES)[number];

export function run(command: string, args: string[], cwd?: string): string {
  return execFileSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
}

/** A folder in the cache, filled by `create` the first time. */
export function cached(name: string, create: (folder: string) => void): string {
  const folder = join(CACHE, name);
  if (!existsSync(folder)) {
    const partial = `${folder}.${process.pid}`;
    mkdirSync(partial, { recursive: true });
    create(partial);
    renameSync(partial, folder);
  }
  return folder;
}

/** A folder whose `node_modules` holds these npm packages. */
export function npmPackages(name: string, packages: string[]): string {
  return cached(`npm-${name}`, (folder) => {
    writeFileSync(join(folder, "package.json"), "{}");
    run("npm", ["install", "--no-audit", "--no-fund", ...packages], folder);
  });
}

/** Unpacks a Debian package without installing it. */
export function debianPackage(name: string): string {
  return cached(`debian-${name}`, (folder) => {
    run("apt-get", ["download", name], folder);
    for (const archive of readdirSync(folder)) {
      run("dpkg-deb", ["--extract", archive, "."], folder);
      rmSync(join(folder, archive));
    }
  });
}

/** Go's standard library is a corpus, and its parser and type checker are oracles. */
export function goRoot(): string {
  return run("go", ["env", "GOROOT"]).trim();
}

const GO_LEFT_OUT = /^(cmd|vendor|testdata|runtime|syscall)$|_test\.go$/;

function copyNpmSource(spec: string, name: string, folder: string): void {
  const source = join(npmPackages(name, [spec]), "node_modules", name);
  for (const entry of ["src", "package.json"])
    cpSync(join(source, entry), join(folder, entry), { recursive: true });
}

const CREATORS: Record<CorpusName, (folder: string) => void> = {
  django: (folder) =>
    cpSync(
      join(debianPackage("python3-django"), "usr/lib/python3/dist-packages/django"),
      join(folder, "django"),
      {
        recursive: true,
        filter: (path) => !/\.(mo|po)$/.test(path),
        verbatimSymlinks: true,
      },
    ),
  effect: (folder) => copyNpmSource("effect@3", "effect", folder),
  three: (folder) => copyNpmSource("three", "three", folder),
  go: (folder) =>
    cpSync(join(goRoot(), "src"), folder, {
      recursive: true,
      filter: (path) => !GO_LEFT_OUT.test(basename(path)),
    }),
};

/** The shared copy of a corpus. Do not index or edit it; use `copyOfCorpus` for that. */
export function corpus(name: CorpusName): string {
  return cached(`corpus-${name}`, CREATORS[name]);
}

/** A fresh copy of a corpus, which is removed when the process exits. */
export function copyOfCorpus(name: CorpusName): string {
  const folder = join(CACHE, `copy-${name}-${process.pid}-${copies.length}`);
  cpSync(corpus(name), folder, { recursive: true, verbatimSymlinks: true });
  copies.push(folder);
  return folder;
}

const copies: string[] = [];
process.on("exit", () => {
  for (const folder of copies) rmSync(folder, { recursive: true, force: true });
});
