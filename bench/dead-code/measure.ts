import { readFileSync } from "node:fs";
import { groupBy } from "../../src/base/collections.ts";
import { sha256 } from "../../src/base/hashes.ts";
import { compareText } from "../../src/base/paths.ts";
import { openProject } from "../../dist/index.js";
import { printTable } from "../support/report.ts";
import { SUBJECTS, type Subject, folderOf } from "./subjects.ts";

/** Model-labelled from every occurrence of the name in its project. Keys are `subject path#name`. */
interface Labels {
  readonly unused: readonly string[];
  /** With the way in which each is used. */
  readonly used: Readonly<Record<string, string>>;
}

interface Survey extends Subject {
  readonly counts: Record<"Files" | "High" | "Medium" | "Low", number>;
  readonly surest: readonly string[];
}

const SAMPLE_SIZE = 100;

/** Prints what `dead-code` finds in each subject, and how much of a sample of its surest findings is right. */
export async function measureDeadCode(): Promise<void> {
  const labels = JSON.parse(readFileSync(new URL("labels.json", import.meta.url), "utf8")) as Labels;
  const surveys: Survey[] = [];
  for (const subject of SUBJECTS) surveys.push(await survey(subject));
  const languages = [...groupBy(surveys, ({ language }) => language)];
  // Languages, subjects and files take turns, so that neither the largest subject nor one table of constants decides.
  const sample = inTurn(
    languages.map(([, own]) =>
      inTurn(own.map(({ surest }) => inTurn([...groupBy(surest, (key) => key.split("#")[0]).values()]))),
    ),
  ).slice(0, SAMPLE_SIZE);

  const row = (name: string, own: readonly Survey[]) => {
    const sum = (column: keyof Survey["counts"]) =>
      own.reduce((total, { counts }) => total + counts[column], 0);
    const keys = own.flatMap(({ surest }) => surest).filter((key) => sample.includes(key));
    return {
      Subject: name,
      Files: sum("Files"),
      High: sum("High"),
      Medium: sum("Medium"),
      Low: sum("Low"),
      Sampled: keys.length,
      Unused: keys.filter((key) => labels.unused.includes(key)).length,
      Used: keys.filter((key) => key in labels.used).length,
    };
  };
  printTable([
    ...surveys.map((each) => row(each.name, [each])),
    ...languages.map(([language, own]) => row(language, own)),
    row("All", surveys),
  ]);
  for (const key of sample)
    if (!labels.unused.includes(key) && !(key in labels.used)) console.log(`No label: ${key}`);
}

async function survey(subject: Subject): Promise<Survey> {
  const project = openProject({ root: folderOf(subject) });
  try {
    const { dead, files } = await project.deadCode({ confidence: "low" });
    const at = (level: string) => dead.filter(({ confidence }) => confidence === level);
    const keys = new Set(at("high").map(({ path, name }) => `${subject.name} ${path}#${name}`));
    return {
      ...subject,
      counts: { Files: files, High: at("high").length, Medium: at("medium").length, Low: at("low").length },
      surest: [...keys].sort((a, b) => compareText(sha256(a), sha256(b))),
    };
  } finally {
    await project.close();
  }
}

/** The first of each list, then the second of each, and so on. */
function inTurn(lists: readonly (readonly string[])[]): string[] {
  return lists
    .flatMap((keys) => keys.map((key, turn) => ({ key, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ key }) => key);
}
