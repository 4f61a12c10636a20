// False alarms and seeded faults of `check` in a checkout of Java, C# or Rust that is known to compile.
// Usage: tsx bench/check/compiled.ts FOLDER... [--show]
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { openProject } from "../../dist/index.js";
import { type CheckReport, describeFinding } from "../../src/check/findings.ts";
import { sourcePaths } from "../refs/oracle.ts";
import { percent, printTable } from "../support/report.ts";

const NO_CODE =
  /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|r#+"[^]*?"#+|@"[^"]*"|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/g;
const METHOD = /\bfn (\w+)|\b(?:public|private|protected|internal)\b[^;=(){}]*[\w>\]?] (\w+)\(/g;
const TYPE = /\b(?:class|interface|struct|enum|trait|record) (\p{Lu}\w+)/gu;
const FIELD = /\bprivate\b[^;=(){}]* (\w+) *[;=]|^ +(?:pub )?(\w+): .*,$/gm;
const FAULTS_OF_A_KIND = 30;

const swapped = (name: string): string => name.slice(0, 2) + name[3] + name[2] + name.slice(4);

/** Sites are found by patterns, without Pleat: a name counts as the project's if any file declares one like it. */
const KINDS = [
  { kind: "misspelt method", declared: METHOD, site: /(?<=\.|::)\w+(?=\()/g, change: swapped },
  {
    kind: "invented method",
    declared: METHOD,
    site: /(?<=\.|::)\w+(?=\()/g,
    change: (name: string) => `${name}Safely`,
  },
  {
    kind: "misspelt field",
    declared: FIELD,
    site: /(?<=(?:self|this)\.|return |= )\w+(?=[;.])/g,
    change: swapped,
  },
  {
    kind: "misspelt type",
    declared: TYPE,
    site: /(?<=new |-> |[(,] ?)\w+(?=\(|::| \w| \{)/g,
    change: swapped,
  },
  {
    kind: "wrong import",
    declared: TYPE,
    site: /(?<=^(?:import|use) [\w.:]+[.:])\w+(?=;)/gm,
    change: (name: string) => `${name}Factory2`,
  },
  {
    kind: "more arguments",
    declared: METHOD,
    site: /(?<=\.|::)\w+\((?!\s*\))/g,
    change: (call: string) => `${call}0, 0, 0, `,
  },
];

const isShown = process.argv.includes("--show");
const rows = [];
for (const folder of process.argv.slice(2).filter((each) => each !== "--show")) {
  const root = mkdtempSync(join(tmpdir(), "pleat-compiled-"));
  cpSync(folder, root, { recursive: true, filter: (path) => ![".git", ".pleat"].includes(basename(path)) });
  const files = sourcePaths(root, /\.(?:java|cs|rs)$/).map((path) => {
    const text = readFileSync(join(root, path), "utf8");
    return { path, text, code: text.replace(NO_CODE, (part) => part.replace(/[^\n]/g, " ")) };
  });
  const pleat = openProject({ root });
  const findings = async () =>
    ((await pleat.check({ files: ["."], budget: 1_000_000 })) as CheckReport).findings;
  const alarms = await findings();
  if (isShown) for (const alarm of alarms.slice(0, 25)) console.log(`false alarm: ${describeFinding(alarm)}`);

  const seeded = new Map<
    string,
    { kind: string; file: (typeof files)[number]; at: number; old: string; text: string }
  >();
  for (const [turn, { kind, declared, site, change }] of KINDS.entries()) {
    const names = new Set(
      files.flatMap(({ code }) => [...code.matchAll(declared)].map((match) => match[1] ?? match[2])),
    );
    const sites = files.flatMap((file) =>
      [...file.code.matchAll(site)]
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
  const reported = new Set((await findings()).map(({ path, line }) => `${path}:${line}`));
  const missed = [...seeded].filter(([place]) => !reported.has(place));
  if (isShown)
    for (const [place, { kind, file, text }] of missed)
      console.log(
        `missed ${kind} ${text}: ${file.text.split("\n")[Number(place.split(":").at(-1)) - 1].trim().slice(0, 110)}`,
      );
  rows.push({
    Project: basename(folder),
    Lines: files.reduce((sum, { text }) => sum + text.split("\n").length, 0),
    "False alarms": alarms.length,
    "Faults caught": `${percent(seeded.size - missed.length, seeded.size)} of ${seeded.size}`,
  });
  await pleat.close();
  rmSync(root, { recursive: true, force: true });
}
printTable(rows);
