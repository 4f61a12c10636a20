// Runs check over a project that compiles, where each finding is a false alarm, and then over seeded faults.
// Usage: npx tsx bench/languages/seeded.ts PATH LANGUAGE
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import { openProject } from "../../src/index.ts";
import { picker } from "../edit/picker.ts";
import { percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";

const FAULTS_OF_EACH_KIND = 25;
const [source = "", language] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "pleat-seeded-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
cpSync(source, root, { recursive: true });

// A site is any use of a name that the project declares, whether or not Pleat resolves it.
const { files, lines, sites } = await withView(root, (view) => {
  const own = view.files.all.filter((file) => file.language === language && file.status === "parsed");
  const declared = new Set(
    own.flatMap(({ path }) => view.outline(path)?.symbols.map(({ name }) => name) ?? []),
  );
  const found = own.flatMap(({ path }) => {
    const { text } = view.source(path);
    return view.references(path).flatMap(({ name, start, line, kind, tentative }) => {
      if (!declared.has(name) || tentative) return [];
      const end = start + name.length;
      const misspelt = {
        path,
        line,
        at: end,
        text: "Zq",
        kind: kind === "import" ? "import" : text[start - 1] === "." ? "member" : "name",
      };
      const surplus = { path, line, at: end + 1, text: "0, 0, 0, 0, 0, 0, 0, 0, 0, ", kind: "arguments" };
      return text[end] === "(" ? [misspelt, surplus] : misspelt;
    });
  });
  return {
    files: own.map(({ path }) => path),
    lines: own.reduce((sum, file) => sum + file.lines, 0),
    sites: found,
  };
});

const pleat = openProject({ root });
const findings = async (): Promise<Map<string, string>> => {
  const reply = await pleat.check({ files, budget: 200_000 });
  return new Map(reply.findings.map(({ path, line, message }) => [`${path}:${line}`, message]));
};
const alarms = await findings();
for (const [place, message] of alarms) console.log(`false alarm: ${place} ${message}`);

const pick = picker(1);
const seeded = new Map<string, (typeof sites)[number]>();
for (const ofKind of groupBy(sites, ({ kind }) => kind).values()) {
  for (let count = 0; count < FAULTS_OF_EACH_KIND; count++) {
    const site = pick(ofKind);
    if (!alarms.has(`${site.path}:${site.line}`)) seeded.set(`${site.path}:${site.line}`, site);
  }
}
for (const [index, { path, at, text }] of [...seeded.values()].sort((a, b) => b.at - a.at).entries()) {
  const before = readFileSync(join(root, path), "utf8");
  writeFileSync(join(root, path), before.slice(0, at) + text.replace("Zq", `Zq${index}`) + before.slice(at));
}
const caught = await findings();
await pleat.close();
console.log(`${alarms.size} false alarms in ${lines} lines`);
printTable(
  [...groupBy([...seeded], ([, { kind }]) => kind), ["all", [...seeded]] as const].map(([kind, faults]) => ({
    Fault: kind,
    Seeded: faults.length,
    Caught: percent(faults.filter(([place]) => caught.has(place)).length, faults.length, 0),
  })),
);
