import { PleatError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import type { IndexView } from "../index/view.ts";
import type { Language } from "../model/language.ts";
import { LANGUAGES, languageOfPath } from "../languages/registry.ts";
import { Environments, withLibraryDisk } from "../libraries/environments.ts";
import { ProjectState } from "../libraries/project-state.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import { missingFileError, projectPath } from "../read/paths.ts";
import { findBase } from "../workspace/git-objects.ts";
import { checkFiles, holdsCode } from "./files.ts";
import type { CheckReport } from "./findings.ts";
import { type ReportFormat, formatReport } from "./formats.ts";
import { reportLadder, summaryOf, verdictAnswer } from "./replies.ts";
import { checkSnippet } from "./snippet.ts";
import { checkSince } from "./uncommitted.ts";
import { type Verdict, apiVerdict, symbolVerdict } from "./verdicts.ts";

export interface CheckRequest {
  readonly files?: readonly string[] | undefined;
  readonly symbol?: string | undefined;
  readonly api?: string | undefined;
  readonly code?: string | undefined;
  readonly lang?: string | undefined;
  readonly base?: string | undefined;
  readonly format?: ReportFormat | undefined;
}

export type CheckResult = CheckReport | Verdict;

export async function check(
  view: IndexView,
  request: CheckRequest,
  cwd?: string,
): Promise<Answer<CheckResult> | Ladder<CheckResult>> {
  const { files = [], symbol, api, code, base, format } = request;
  const asked = [symbol, api, code ?? files[0]].filter((each) => each !== undefined);
  if (asked.length > (base === undefined ? 1 : 0))
    throw new PleatError(
      "INVALID_INPUT",
      "check takes one of files, code, symbol, api and base. Ask in turn.",
    );
  if (format && (symbol ?? api) !== undefined)
    throw new PleatError(
      "INVALID_INPUT",
      "format is for findings, and symbol and api give none. Leave it out.",
    );
  const reply = (report: CheckReport, isChange: boolean): Answer<CheckResult> | Ladder<CheckResult> => {
    const ladder = reportLadder(report, isChange);
    if (!format) return ladder;
    const text = formatReport(view.root, report, format, summaryOf(report, isChange));
    return { ...ladder.at(ladder.steps), text, isForPrograms: true };
  };
  const language = request.lang === undefined ? undefined : languageCalled(request.lang);
  const paths = files.map((file) => projectPath(view, file, cwd));
  return withLibraryDisk(view, async (disk): Promise<Answer<CheckResult> | Ladder<CheckResult>> => {
    if (code !== undefined) {
      const snippet = { code, path: paths[0], language: snippetLanguage(paths, language) };
      return reply(await checkSnippet(view, disk, snippet), false);
    }
    if (asked.length === 0) return reply(await checkSince(view, disk, findBase(view.root, base)), true);
    const environments = new Environments(await ProjectState.of(view, disk));
    if (symbol !== undefined)
      return verdictAnswer(await symbolVerdict(environments, symbol.trim(), language));
    if (api !== undefined)
      return verdictAnswer(await apiVerdict(environments, api.trim().replace(/\(\)$/, ""), language));
    return reply(
      await checkFiles(environments, new Set(paths.flatMap((path) => filesAt(view, path)))),
      false,
    );
  });
}

/** By its id or an extension: `python` or `py`. */
export function languageCalled(name: string): Language {
  const word = name
    .trim()
    .toLowerCase()
    .replace(/^\.|(?<=^go)lang$|(?<=^python)3$/g, "");
  const language = LANGUAGES.find(({ id }) => id === word) ?? languageOfPath(`file.${word}`);
  if (language) return language;
  const ids = LANGUAGES.filter((each) => each.loadCheckRules !== undefined).map(({ id }) => id);
  throw new PleatError(
    "INVALID_INPUT",
    `"${name}" is no language that Pleat knows. lang takes ${ids.join(", ")}.`,
  );
}

function snippetLanguage([path, ...others]: readonly string[], stated: Language | undefined): Language {
  const language = path === undefined ? stated : languageOfPath(path);
  if (others.length > 0)
    throw new PleatError("INVALID_INPUT", "A snippet stands in one file. Name only that one.");
  if (!language)
    throw new PleatError("INVALID_INPUT", "code needs lang, or the source file that it is meant for.");
  if (stated && stated.family !== language.family)
    throw new PleatError("INVALID_INPUT", `${path} is not ${stated.id}. Leave out lang or the file.`);
  return language;
}

/** A folder stands for the source files below it. */
function filesAt(view: IndexView, path: string): string[] {
  if (view.files.get(path)) return [path];
  if (path !== "" && !view.files.hasDirectory(path)) throw missingFileError(view, path);
  return view.files.all
    .filter((file) => isWithin(path, file.path) && holdsCode(file))
    .map((file) => file.path);
}
