// Usage: npm run bench:check -- [PROJECT... | FOLDER...] [clean] [faults] [time] [trials] [dead-code] [--no-peer] [--show] [--seed=N]
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openProject } from "../../dist/index.js";
import { type CheckReport, describeFinding } from "../../src/check/findings.ts";
import { languageOfPath } from "../../src/languages/registry.ts";
import { measureDeadCode } from "../dead-code/measure.ts";
import { run } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { measureFaults } from "./faults.ts";
import { PEERS, PYRIGHT } from "./peers.ts";
import { PROJECTS, type Project, ofCheckout, withCopy } from "./projects.ts";
import { runTrials } from "./trials.ts";

type Pleat = ReturnType<typeof openProject>;

const PARTS = ["clean", "faults", "time", "trials", "dead-code"];
const TIMED_FILES: Record<string, string> = {
  requests: "requests/sessions.py",
  "react-query": "src/useBaseQuery.ts",
  pprof: "internal/report/report.go",
};
const BINARY = fileURLToPath(new URL("../../dist/pleat.js", import.meta.url));

const given = process.argv.slice(2);
const chosen = <T>(all: T[], nameOf: (item: T) => string) => {
  const named = all.filter((item) => given.includes(nameOf(item)));
  return named.length > 0 ? named : all;
};
const parts = chosen(PARTS, (part) => part);
const options = {
  seed: Number(given.find((flag) => flag.startsWith("--seed="))?.slice(7) ?? 1),
  withPeer: !given.includes("--no-peer"),
  showsMisses: given.includes("--show"),
};

/** The code is released and works, so every finding counts as false, except an import of an absent package. */
async function measureClean(project: Project, root: string, pleat: Pleat) {
  const report = (await pleat.check({ files: ["."] })) as CheckReport;
  const skipped = new Set(report.skipped.map(({ path }) => path));
  const files = run("find", [".", "-type", "f", "-not", "-path", "*/node_modules/*"], root)
    .split("\n")
    .map((path) => path.slice(2));
  const sources = files.filter(
    (path) => languageOfPath(path)?.loadCheckRules !== undefined && !skipped.has(path),
  );
  const lines = sources.reduce(
    (sum, path) => sum + readFileSync(join(root, path), "utf8").split("\n").length,
    0,
  );
  const absent = report.findings.filter(({ message }) => message.includes("neither declared nor installed"));
  if (options.showsMisses)
    for (const finding of report.findings) console.log(describeFinding(finding).slice(0, 200));
  const count = report.findings.length - absent.length;
  return {
    Project: project.name,
    Lines: lines,
    "Absent packages": absent.length,
    "Other findings": count,
    "Per 20,000 lines": ((count * 20_000) / lines).toFixed(2),
  };
}

async function medianMilliseconds(runs: number, work: () => unknown): Promise<number> {
  const times = [];
  for (let done = 0; done < runs; done++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(times.toSorted((a, b) => a - b)[runs >> 1]);
}

async function measureTime({ name, language }: Project, root: string, pleat: Pleat) {
  const path = TIMED_FILES[name];
  const check = () => pleat.check({ files: [path] });
  const edit = () => appendFileSync(join(root, path), "\n");
  await medianMilliseconds(3, check);
  const warm = await medianMilliseconds(9, check);
  const edited = await medianMilliseconds(5, () => (edit(), check()));
  const command = await medianMilliseconds(3, () =>
    spawnSync(process.execPath, [BINARY, "check", path], { cwd: root }),
  );
  const rows = [];
  for (const peer of language === "python" ? [PYRIGHT, PEERS.python] : [PEERS[language]]) {
    // The edit keeps a peer from answering out of its cache.
    const time = await medianMilliseconds(3, () => (edit(), peer.flaggedLines(root, [path])));
    rows.push({
      File: path,
      "Warm ms": warm,
      "After an edit": edited,
      "New process": command,
      Peer: peer.name,
      "Peer ms": time,
      "Warm / peer": (warm / time).toFixed(3),
    });
  }
  return rows;
}

const tables: Record<string, Record<string, string | number>[]> = { clean: [], faults: [], time: [] };
const checkouts = given.filter((each) => /[\\/]/.test(each)).map(ofCheckout);
for (const project of checkouts.length > 0 ? checkouts : chosen(PROJECTS, ({ name }) => name)) {
  const wanted = parts.filter(
    (part) =>
      part === "clean" ||
      (part === "faults" && project.isSeeded) ||
      (part === "time" && project.name in TIMED_FILES),
  );
  if (wanted.length === 0) continue;
  await withCopy(project, async (root) => {
    const pleat = openProject({ root });
    if (wanted.includes("clean")) tables.clean.push(await measureClean(project, root, pleat));
    if (wanted.includes("faults"))
      tables.faults.push(...(await measureFaults(project, root, pleat, options)));
    if (wanted.includes("time")) tables.time.push(...(await measureTime(project, root, pleat)));
    await pleat.close();
    console.error(`measured ${project.name}, at ${Math.round(process.uptime())} s`);
  });
}
if (parts.includes("trials") && checkouts.length === 0) tables.trials = await runTrials();
for (const rows of Object.values(tables).filter((table) => table.length > 0)) {
  printTable(rows);
  console.log();
}
if (parts.includes("dead-code") && checkouts.length === 0) await measureDeadCode();
