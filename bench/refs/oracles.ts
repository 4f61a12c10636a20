import { fileURLToPath } from "node:url";
import { run } from "../support/corpora.ts";
import { type Oracle, cachedUses, sourcePaths } from "./oracle.ts";
import { typescriptUses } from "./typescript.ts";

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const LANGUAGES = {
  typescript: {
    files: /(?<!\.min)\.[cm]?[jt]sx?$/,
    own: ["typescript.ts"],
    ask: (root: string, paths: string[]) => JSON.stringify(typescriptUses(root, paths)),
  },
  python: {
    files: /\.py$/,
    own: ["python.py", "python-pyright.ts"],
    ask: (root: string) => run(process.execPath, ["--import", "tsx", beside("python-pyright.ts"), root]),
  },
  go: { files: /\.go$/, own: ["go.go"], ask: (root: string) => run("go", ["run", beside("go.go"), root]) },
  java: {
    files: /\.java$/,
    own: ["Uses.java"],
    ask: (root: string) => run("java", ["-Xss16m", beside("Uses.java"), root]),
  },
};

/** Asks the type checker of the language that most of the checkout's files are in. */
export const usesIn: Oracle = (root) => {
  const [{ own, ask, paths }] = Object.values(LANGUAGES)
    .map((language) => ({ ...language, paths: sourcePaths(root, language.files) }))
    .toSorted((a, b) => b.paths.length - a.paths.length);
  if (paths.length === 0) throw new Error(`${root} has no TypeScript, Python, Go or Java`);
  return cachedUses(own, root, paths, () => ask(root, paths));
};
