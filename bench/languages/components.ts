// Renames symbols that templates use, in a copy of an application, and lets its own checker judge their sum.
// Usage: npx tsx bench/languages/components.ts APP COUNT CHECKER [ARGUMENT...]. The application's packages must be installed.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { COMPONENT_FILE } from "../../src/containers/index.ts";
import { PleatError, openProject } from "../../src/index.ts";
import { addressOf } from "../../src/model/outline.ts";
import { picker } from "../edit/picker.ts";
import { withView } from "../support/view.ts";

const [application = "", count = "10", checker = "", ...options] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "pleat-components-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
cpSync(application, root, {
  recursive: true,
  filter: (path) => !/^(?:node_modules|\.git|\.pleat)$/.test(basename(path)),
});
symlinkSync(resolve(application, "node_modules"), join(root, "node_modules"), "junction");

function errors(): string[] {
  const { stdout, error } = spawnSync(join(root, "node_modules/.bin", checker), options, {
    cwd: root,
    encoding: "utf8",
  });
  if (error) throw error;
  const lines = stdout.split("\n").filter((line) => /error TS\d| ERROR /.test(line));
  return lines.map((line) => line.replace(/^\d+ |\(\d+,\d+\)| \d+:\d+|Zq\d+/g, ""));
}

const before = new Set(errors());
const candidates = await withView(root, (view) =>
  [...view.outlines()]
    .flatMap(({ symbols }) => symbols)
    .filter(({ name, header }) => /^(?!default$)\w+$/.test(name) && header.end > header.start)
    .filter((symbol) =>
      view.linksTo(symbol).some(({ path, start }) => {
        const before = COMPONENT_FILE.test(path) ? view.source(path).text.slice(0, start) : "<script";
        return before.lastIndexOf("<script") <= before.lastIndexOf("</script");
      }),
    )
    .map((symbol) => ({ name: symbol.name, target: addressOf(symbol) })),
);

const pick = picker(1);
const names = new Set<string>();
const pleat = openProject({ root });
while (names.size < Math.min(Number(count), new Set(candidates.map(({ name }) => name)).size)) {
  const { name, target } = pick(candidates);
  if (names.size === names.add(name).size) continue;
  try {
    const reply = await pleat.text.patch({
      patches: [{ target_node: target, action: "RENAME", value: `${name}Zq${names.size}` }],
    });
    console.log(
      `${target}: ${reply
        .split("\n")
        .filter((line) => !/^(?:applied|modified)/.test(line))
        .join("\n  ")}`,
    );
  } catch (error) {
    if (!(error instanceof PleatError)) throw error;
    console.log(`${target}: refused: ${error.message}`);
  }
}
await pleat.close();
const fresh = errors().filter((line) => !before.has(line));
console.log(
  [...fresh, `${names.size} renames, ${before.size} errors before, ${fresh.length} new errors`].join("\n"),
);
