import { readFileSync } from "node:fs";
import { sha256 } from "../../src/base/hashes.ts";
import { compareText } from "../../src/base/paths.ts";
import { openProject } from "../../src/index.ts";
import { printTable } from "../support/report.ts";
import { SUBJECTS } from "./subjects.ts";

/** Model-labelled from every occurrence of the name in its project. Keys are `subject path#name`. */
interface Labels {
  readonly unused: readonly string[];
  /** With the way in which each is used. */
  readonly used: Readonly<Record<string, string>>;
}

const SAMPLE_SIZE = 100;

/** Prints what `dead-code` finds in each subject, and how much of a sample of its surest findings is right. */
export async function measureDeadCode(): Promise<void> {
  const labels = JSON.parse(readFileSync(new URL("labels.json", import.meta.url), "utf8")) as Labels;
  const results = [];
  for (const [subject, folder] of SUBJECTS) results.push({ subject, ...(await survey(subject, folder())) });
  const sample = sampleOf(results.map(({ surest }) => surest));

  const tally = (keys: readonly string[]): Record<string, number> => ({
    sampled: keys.length,
    "truly unused": keys.filter((key) => labels.unused.includes(key)).length,
    used: keys.filter((key) => key in labels.used).length,
  });
  const rows = results.map(({ subject, counts, surest }) => ({
    subject,
    ...counts,
    ...tally(surest.filter((key) => sample.includes(key))),
  }));
  const sum = (column: "files" | "high" | "medium" | "low"): number =>
    results.reduce((total, { counts }) => total + counts[column], 0);
  printTable([
    ...rows,
    {
      subject: "all",
      files: sum("files"),
      high: sum("high"),
      medium: sum("medium"),
      low: sum("low"),
      ...tally(sample),
    },
  ]);
  for (const key of sample)
    if (!labels.unused.includes(key) && !(key in labels.used)) console.log(`No label: ${key}`);
}

async function survey(subject: string, root: string) {
  const project = openProject({ root });
  try {
    // The Go corpus lacks the compiler and the runtime, for which most internal packages exist.
    const ignore = subject === "go" ? ["internal/"] : [];
    const { dead, files } = await project.deadCode({ confidence: "low", ignore });
    const at = (level: string) => dead.filter(({ confidence }) => confidence === level);
    return {
      counts: { files, high: at("high").length, medium: at("medium").length, low: at("low").length },
      surest: at("high").map(({ path, name }) => `${subject} ${path}#${name}`),
    };
  } finally {
    await project.close();
  }
}

/** One from each subject in turn, so that the largest does not decide; within a subject, in the order of a hash. */
function sampleOf(lists: readonly (readonly string[])[]): string[] {
  return lists
    .flatMap((keys) =>
      [...new Set(keys)]
        .sort((a, b) => compareText(sha256(a), sha256(b)))
        .map((key, turn) => ({ key, turn })),
    )
    .sort((a, b) => a.turn - b.turn)
    .slice(0, SAMPLE_SIZE)
    .map(({ key }) => key);
}
