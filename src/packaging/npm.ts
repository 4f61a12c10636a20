import { parse } from "jsonc-parser";
import { tableOf, textOf } from "../base/tables.ts";
import { type Ecosystem, type Entry, type Manifest, TASK, captured } from "./ecosystem.ts";

const MANAGERS = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};
const BUILT = /^(?:\.\/)?(?:(?:dist|build|out|lib|esm?|cjs)\/)*|\.[cm]?[jt]sx?$/g;

export const npm: Ecosystem = {
  manifest: /^package\.json$/,
  withoutMain: "javascript",
  read(manifest) {
    const fields = tableOf(parse(manifest.text));
    const name = textOf(fields.name);
    const scripts = tableOf(fields.scripts);
    const manager =
      /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(textOf(fields.packageManager) ?? "")?.[0] ??
      Object.entries(MANAGERS).find(([file]) => manifest.hasAbove(file))?.[1] ??
      "npm";
    const program = (target: unknown, alias?: string): Entry => ({
      kind: "program",
      path: sourceOf(manifest, target),
      alias,
    });
    const bins =
      typeof fields.bin === "string"
        ? { [name?.replace(/^@.*\//, "") ?? ""]: fields.bin }
        : tableOf(fields.bin);
    const started = captured(
      textOf(scripts.start) ?? textOf(scripts.dev) ?? "",
      /\s([\w./-]+\.[cm]?[jt]sx?)(?!\S)/g,
    );
    const loaded = captured(manifest.textOf("index.html"), /<script\b[^>]*\bsrc="\/?([^":]+)"/g);
    const subpaths = Object.keys(tableOf(fields.exports)).filter(
      (key) => /^\.\/[^*]*$/.test(key) && !key.endsWith(".json"),
    );
    const isImported = (fields.exports ?? fields.main ?? fields.module) !== undefined;
    const imported = name && isImported ? [name, ...subpaths.map((subpath) => name + subpath.slice(1))] : [];
    return {
      name,
      requires: [fields.dependencies, fields.peerDependencies].flatMap((table) =>
        Object.keys(tableOf(table)),
      ),
      entries: [
        ...Object.entries(bins).map(([alias, target]) => program(target, alias)),
        ...[...started, ...loaded]
          .filter((target) => !target.includes(".config."))
          .map((target) => program(target)),
        ...imported.map((alias): Entry => ({ kind: "api", path: manifest.resolve(alias, ".ts"), alias })),
      ],
      commands: Object.entries(scripts).flatMap(([task, line]) =>
        TASK.test(task) && !textOf(line)?.includes("no test specified")
          ? [task === "test" && manager !== "bun" ? [manager, task] : [manager, "run", task]]
          : [],
      ),
    };
  },
};

/** A manifest names what the build writes, which mostly has a namesake under `src`. */
function sourceOf(manifest: Manifest, target: unknown): string | undefined {
  if (typeof target !== "string") return undefined;
  const stem = target.replace(BUILT, "");
  return [`src/${stem}`, target, stem].map((path) => manifest.resolve(`./${path}`, ".ts")).find(Boolean);
}
