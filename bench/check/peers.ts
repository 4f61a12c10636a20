// The tools that check stands beside.
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "../support/corpora.ts";
import { type Project, pythonEnvironment } from "./projects.ts";

export interface Peer {
  name: string;
  stopsEarly?: boolean;
  version(): string;
  /** Each as `path:line`. */
  flaggedLines(root: string, paths: string[]): Set<string>;
}

const installed = (path: string) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

function flagged(root: string, command: string, args: string[], ignored = /(?!)/): Set<string> {
  const { stdout, stderr, error } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (error) throw error;
  const rows = `${stdout}\n${stderr}`.split("\n").filter((row) => !ignored.test(row));
  const places = rows.map((row) => /^(?:vet: |\s*)([^\s:(]+)[:(](\d+)[:,]/.exec(row));
  return new Set(
    places.flatMap((place) => (place ? `${relative(root, resolve(root, place[1]))}:${place[2]}` : [])),
  );
}

const TSC_FLAGS =
  "--ignoreConfig --noEmit --strict --skipLibCheck --target esnext --module preserve --pretty false".split(
    " ",
  );

function tsc(...flags: string[]): Peer {
  return {
    name: "tsc",
    version: () => run(process.execPath, [installed("typescript/bin/tsc"), "--version"]) + flags.join(" "),
    flaggedLines: (root, paths) =>
      flagged(root, process.execPath, [installed("typescript/bin/tsc"), ...TSC_FLAGS, ...flags, ...paths]),
  };
}

/** To tsc, JSDoc's `@typedef {…} Outer~Inner` is a syntax error, after which it checks nothing at all. */
function withPlainTypedefs(peer: Peer): Peer {
  const flaggedLines: Peer["flaggedLines"] = (root, paths) => {
    const originals = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".js"))
      .map((path) => [join(root, "src", path), readFileSync(join(root, "src", path), "utf8")])
      .filter(([, text]) => /@typedef.*~/.test(text));
    for (const [path, text] of originals)
      writeFileSync(
        path,
        text.replace(/@typedef.*/g, (line) => line.replaceAll("~", "_")),
      );
    try {
      return peer.flaggedLines(root, paths);
    } finally {
      for (const [path, text] of originals) writeFileSync(path, text);
    }
  };
  return { ...peer, version: () => `${peer.version()} plain typedefs`, flaggedLines };
}

export const PEERS: Record<Project["language"], Peer> = {
  python: {
    name: "pyflakes",
    version: () => run(join(pythonEnvironment(), "bin/python"), ["-m", "pyflakes", "--version"]),
    flaggedLines: (root, paths) =>
      flagged(
        root,
        join(pythonEnvironment(), "bin/python"),
        ["-m", "pyflakes", ...paths],
        /unused|never used/,
      ),
  },
  typescript: tsc(),
  javascript: withPlainTypedefs(tsc("--allowJs", "--checkJs", "--strict", "false")),
  go: {
    name: "go vet",
    version: () => run("go", ["version"]),
    stopsEarly: true,
    flaggedLines: (root, paths) =>
      flagged(root, "go", ["vet", ...new Set(paths.map((path) => `./${dirname(path)}`))]),
  },
};

export const PYRIGHT: Peer = {
  name: "pyright",
  version: () => run(process.execPath, [installed("pyright/index.js"), "--version"]),
  flaggedLines: (root, paths) => flagged(root, process.execPath, [installed("pyright/index.js"), ...paths]),
};
