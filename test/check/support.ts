import { expect } from "vitest";
import type { CheckReport } from "../../src/check/findings.ts";
import { type Files, createProject } from "../support/project.ts";

export function brief(report: object): string[] {
  return (report as CheckReport).findings.map(({ path, line, code, name, suggestions }) =>
    [`${path}:${line}`, code, name, ...suggestions.slice(0, 1).map((first: string) => `-> ${first}`)]
      .filter(Boolean)
      .join(" "),
  );
}

/** Checks a whole project, and compares each finding with its best suggestion. */
export async function expectFindings(files: Files, expected: string[]) {
  const report = (await createProject(files).pleat.check({ files: ["."] })) as CheckReport;
  expect(brief(report)).toEqual(expected);
  return report;
}

export function unknownNames(report: CheckReport): string[] {
  return report.unknown.map(({ name }) => name);
}

/** An empty virtual environment, so that the machine's own packages play no part. */
export function virtualEnvironment(version: string, packages: Record<string, string> = {}) {
  const folder = `.venv/lib/python${version}/site-packages`;
  return {
    ".gitignore": ".venv\n",
    ".pleat/config.json": '{"ignorePatterns": [".venv"]}',
    ".venv/pyvenv.cfg": `home = /nowhere\nversion = ${version}.1\n`,
    [`${folder}/README.txt`]: "",
    ...Object.fromEntries(Object.entries(packages).map(([path, text]) => [`${folder}/${path}`, text])),
  };
}
