import { uniqueBy } from "../base/collections.ts";
import { lineRange } from "../base/text.ts";
import type { FileOutline, LocatedReference } from "../index/outline.ts";
import type { Doubted } from "../model/checks.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { Environments } from "../libraries/environments.ts";
import type { StoredFile } from "../store/index-store.ts";
import { type CheckReport, type FindingCode, byPlace, emptyReport } from "./findings.ts";
import { judgeImport } from "./imports.ts";
import { judgeReference } from "./references.ts";
import { type Judgement, type Subject, unknown } from "./subject.ts";

/** Narrows a check to some of a file's references. Its imports are always checked. */
export type ReferenceFilter = (reference: LocatedReference, file: FileOutline) => boolean;

const DOUBTED: Partial<Record<FindingCode, Doubted>> = {
  UNDEFINED_NAME: "name",
  MISSING_MODULE: "module",
  MISSING_EXPORT: "export",
  MISSING_MEMBER: "member",
  TYPE_MISMATCH: "member",
};

/** Source code, in a language that Pleat parses or not. Prose and data are none. */
export function holdsCode({ language, reason }: StoredFile): boolean {
  return language !== null || reason?.startsWith("unsupported") === true;
}

export async function checkFiles(
  environments: Environments,
  paths: Iterable<string>,
  filter?: ReferenceFilter,
): Promise<CheckReport> {
  const report = emptyReport();
  for (const path of paths) {
    const subject = await subjectAt(environments, path);
    if (typeof subject === "string") report.skipped.push({ path, reason: subject });
    else checkSubject(subject, report, filter);
  }
  report.findings.sort(byPlace);
  // One line says that a name is unknown, however often the file uses it.
  report.unknown = uniqueBy(
    report.unknown.sort(byPlace),
    ({ path, name, reason }) => `${path}\0${name}\0${reason}`,
  );
  return report;
}

/** Or else the reason why the file cannot be checked. */
async function subjectAt(environments: Environments, path: string): Promise<Subject | string> {
  const { state } = environments;
  const stored = state.files.get(path);
  const [file, source, language] = [state.outline(path), state.source(path), languageOfPath(path)];
  if (stored?.status !== "parsed" || !file || !source || !language)
    return stored?.reason ?? "it is not source code";
  const resolver = await environments.resolverFor(language, path);
  if (!resolver) return `check does not support ${language.id}`;
  const { rules } = resolver.around;
  const excuse = file.syntaxErrors.length > 0 ? rules.excuseSyntax?.(source.text) : undefined;
  return excuse ?? { file, source, state, resolver, isTyped: rules.isStaticallyTyped(path) };
}

function checkSubject(subject: Subject, report: CheckReport, filter: ReferenceFilter | undefined): void {
  const { file, source, state, resolver } = subject;
  const { path } = file;
  const record = (judged: Judgement, line: () => number, statementLine = line): void => {
    const judgement =
      judged.is === "fault" &&
      [line(), statementLine()].some((each) =>
        resolver.around.rules.isSuppressed?.(DOUBTED[judged.code] ?? "call", source.lines.textOf(each)),
      )
        ? unknown(judged.name, "a comment tells checkers to pass over it")
        : judged;
    if (judgement.is === "unknown")
      report.unknown.push({ name: judgement.name, path, line: line(), reason: judgement.reason });
    else if (judgement.is === "fault") {
      const { code, name, message, suggestions } = judgement;
      report.findings.push({ code, name, path, line: line(), message, suggestions });
    } else report.checked[judgement.is === "sound" ? "names" : "untyped"]++;
  };
  // A comment on the first line of an import speaks for all its names.
  const statementStartOf = ({ kind, term, start }: LocatedReference): number =>
    (kind === "import" && term.op === "import" ? file.imports[term.index]?.start : undefined) ?? start;
  const [error] = file.syntaxErrors;
  if (error) {
    const message = `${error.message.charAt(0).toUpperCase()}${error.message.slice(1)}.`;
    const line = source.lines.lineOf(error.start);
    report.findings.push({ code: "SYNTAX_ERROR", name: "", path, line, message, suggestions: [] });
    report.skipped.push({ path, reason: "its names cannot be checked until it parses" });
    return;
  }
  report.checked.files++;
  if (file.language.isBarelyChecked)
    report.skipped.push({ path, reason: "most of its names cannot be checked" });
  for (const span of source.masked) {
    const lines = lineRange(source.lines.lineOf(span.start), source.lines.lastLineOf(span));
    report.skipped.push({ path, reason: `lines ${lines} are restricted` });
  }
  for (const [index, fact] of file.imports.entries()) {
    // One statement may take several names from a module, and `import a.b` also imports `a`.
    const previous = file.imports[index - 1];
    if (previous?.start === fact.start && `${previous.specifier}.`.startsWith(`${fact.specifier}.`)) continue;
    const at = (): number =>
      fact.start + Math.max(0, source.text.slice(fact.start, fact.end).lastIndexOf(fact.specifier));
    if (fact.specifier !== "") record(judgeImport(subject, fact), () => source.lines.lineOf(at()));
  }
  for (const reference of state.references(path)) {
    if (filter && !filter(reference, file)) continue;
    const judgement = judgeReference(subject, reference);
    // The call of a local is no name, to be counted as checked or not.
    if (judgement.is === "fault" || reference.name !== "" || !reference.arguments)
      record(
        judgement,
        () => reference.line,
        () => source.lines.lineOf(statementStartOf(reference)),
      );
  }
}
