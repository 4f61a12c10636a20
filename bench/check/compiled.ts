// False alarms and seeded faults of `check` in a checkout of Java, C#, Rust or Kotlin that is known to compile.
// Lines and faults are those of its commonest language; a finding in any file is a false alarm.
// Usage: tsx bench/check/compiled.ts FOLDER... [--show]
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { openProject } from "../../dist/index.js";
import { groupBy } from "../../src/base/collections.ts";
import { type CheckReport, describeFinding } from "../../src/check/findings.ts";
import { sourcePaths } from "../refs/oracle.ts";
import { percent, printTable } from "../support/report.ts";

const NO_CODE =
  /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|r#+"[^]*?"#+|@"[^"]*"|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/g;
const FAULTS_OF_A_KIND = 30;

/** Sites are found by patterns, without Pleat: a name counts as the project's if any file declares one like it. */
const USUAL = {
  method: /\bfn (\w+)|\b(?:public|private|protected|internal)\b[^;=(){}]*[\w>\]?] (\w+)\(/g,
  type: /\b(?:class|interface|struct|enum|trait|record) (\p{Lu}\w+)/gu,
  field: /\bprivate\b[^;=(){}]* (\w+) *[;=]|^ +(?:pub )?(\w+): .*,$/gm,
  methodUse: /(?<=\.|::)\w+(?=\()/g,
  fieldUse: /(?<=(?:self|this)\.|return |= )\w+(?=[;.])/g,
  typeUse: /(?<=new |-> |[(,] ?)\w+(?=\(|::| \w| \{)/g,
  imported: /(?<=^(?:import|use) [\w.:]+[.:])\w+(?=;)/gm,
  call: /(?<=\.|::)\w+\((?!\s*\))/g,
};
const KOTLIN: typeof USUAL = {
  ...USUAL,
  method: /\bfun (?:<.*?> )?(?:[\w.<>?]+\.)?(\w+)\(/g,
  type: /\b(?:class|interface|object) (\p{Lu}\w+)/gu,
  field: /^ {0,4}(?:\w+ )+va[lr] (\w+)/gm,
  methodUse: /(?<!\bfun .*)(?<=\.)\w+(?=\()/g,
  fieldUse: /(?<=this\.|return |= )\w+(?=\.|$)/gm,
  typeUse: /(?<=: |= |[(,] ?)\w+(?=[(),?]| [={]|$)/gm,
  imported: /(?<=^import [\w.]+\.)\w+$/gm,
  call: /(?<!\bfun .*)(?<=\.)\w+\((?!\s*\))/g,
};

const swapped = (name: string): string => name.slice(0, 2) + name[3] + name[2] + name.slice(4);

const KINDS = [
  { kind: "misspelt method", declared: "method", site: "methodUse", change: swapped },
  {
    kind: "invented method",
    declared: "method",
    site: "methodUse",
    change: (name: string) => `${name}Safely`,
  },
  { kind: "misspelt field", declared: "field", site: "fieldUse", change: swapped },
  { kind: "misspelt type", declared: "type", site: "typeUse", change: swapped },
  { kind: "wrong import", declared: "type", site: "imported", change: (name: string) => `${name}Factory2` },
  { kind: "more arguments", declared: "method", site: "call", change: (call: string) => `${call}0, 0, 0, ` },
] as const;

const placeOf = ({ path, line }: { path: string; line: number }): string => `${path}:${line}`;

const isShown = process.argv.includes("--show");
const rows = [];
for (const folder of process.argv.slice(2).filter((each) => each !== "--show")) {
  const root = mkdtempSync(join(tmpdir(), "pleat-compiled-"));
  cpSync(folder, root, { recursive: true, filter: (path) => ![".git", ".pleat"].includes(basename(path)) });
  const byLanguage = groupBy(sourcePaths(root, /\.(?:java|cs|rs|kt)$/), extname);
  const paths = [...byLanguage.values()].reduce((a, b) => (b.length > a.length ? b : a));
  const files = paths.map((path) => {
    const text = readFileSync(join(root, path), "utf8");
    const patterns = path.endsWith(".kt") ? KOTLIN : USUAL;
    return { path, text, patterns, code: text.replace(NO_CODE, (part) => part.replace(/[^\n]/g, " ")) };
  });
  const pleat = openProject({ root });
  const check = async () => (await pleat.check({ files: ["."], budget: 1_000_000 })) as CheckReport;
  const { findings: alarms, skipped } = await check();
  if (isShown) for (const alarm of alarms) console.log(`false alarm: ${describeFinding(alarm)}`);

  if (isShown)
    for (const { path, reason } of skipped)
      if (paths.includes(path)) console.log(`skipped ${path}: ${reason}`);

  const seeded = new Map<
    string,
    { kind: string; file: (typeof files)[number]; at: number; old: string; text: string }
  >();
  for (const [turn, { kind, declared, site, change }] of KINDS.entries()) {
    const names = new Set(
      files.flatMap(({ code, patterns }) =>
        [...code.matchAll(patterns[declared])].map((match) => match[1] ?? match[2]),
      ),
    );
    const sites = files.flatMap((file) =>
      [...file.code.matchAll(file.patterns[site])]
        .filter(([old]) => names.has(old.replace("(", "")) && old.length > 5 && change(old) !== old)
        .map(({ 0: old, index: at }) => ({ kind, file, at, old, text: change(old) })),
    );
    const step = Math.ceil(sites.length / FAULTS_OF_A_KIND);
    for (const each of sites.filter((_, index) => (index + turn) % step === 0)) {
      const place = `${each.file.path}:${each.file.text.slice(0, each.at).split("\n").length}`;
      if (!seeded.has(place)) seeded.set(place, each);
    }
  }
  for (const { file, at, old, text } of [...seeded.values()].toSorted((a, b) => b.at - a.at)) {
    file.text = file.text.slice(0, at) + text + file.text.slice(at + old.length);
    writeFileSync(join(root, file.path), file.text);
  }
  const report = await check();
  const reported = new Set(report.findings.map(placeOf));
  // A line that was reported before it had a fault proves nothing.
  for (const alarm of alarms) reported.delete(placeOf(alarm));
  const missed = [...seeded].filter(([place]) => !reported.has(place));
  if (isShown)
    for (const [place, { kind, file, text }] of missed) {
      const line = file.text.split("\n")[Number(place.split(":").at(-1)) - 1].trim().slice(0, 110);
      const doubt = report.unknown.find((each) => placeOf(each) === place && text.startsWith(each.name));
      console.log(
        `missed ${kind} ${text} at ${basename(place)}: ${line}${doubt ? ` (${doubt.reason})` : ""}`,
      );
    }
  const ofKind = (faults: typeof missed, wanted: string): number =>
    faults.filter(([, { kind }]) => kind === wanted).length;
  rows.push({
    Project: basename(folder),
    Lines: files.reduce((sum, { text }) => sum + text.split("\n").length, 0),
    "False alarms": alarms.length,
    "Faults caught": `${percent(seeded.size - missed.length, seeded.size)} of ${seeded.size}`,
    ...Object.fromEntries(
      KINDS.map(({ kind }) => {
        const all = ofKind([...seeded], kind);
        return [kind, `${all - ofKind(missed, kind)}/${all}`];
      }),
    ),
  });
  await pleat.close();
  rmSync(root, { recursive: true, force: true });
}
printTable(rows);
