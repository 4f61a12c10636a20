import { PleatError } from "../base/errors.ts";
import { childPath } from "../base/paths.ts";
import type { FileOutline } from "../index/outline.ts";
import { UNKNOWN_VALUE, type Value, symbolsValue, unionOf } from "../semantics/values.ts";
import { requireReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { Language } from "../model/language.ts";
import type { GuardedDisk } from "../libraries/disk.ts";
import { Environments } from "../libraries/environments.ts";
import { ProjectState } from "../libraries/project-state.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { checkFiles } from "./files.ts";
import { type CheckReport, emptyReport } from "./findings.ts";

export interface Snippet {
  readonly code: string;
  readonly language: Language;
  /** The file that it is meant for, which need not exist. */
  readonly path: string | undefined;
}

const SNIPPET_NAME = "<snippet>";

/** Checks code as if it stood at the end of its file. Lines count from the snippet's first. */
export async function checkSnippet(
  view: IndexView,
  disk: GuardedDisk,
  snippet: Snippet,
): Promise<CheckReport> {
  const { code, language } = snippet;
  const shownPath = snippet.path ?? SNIPPET_NAME;
  const rules = await language.loadCheckRules?.();
  if (!rules)
    return {
      ...emptyReport(),
      skipped: [{ path: shownPath, reason: `check does not support ${language.id}` }],
    };
  const hostText = snippet.path === undefined ? undefined : hostTextOf(view, snippet.path);
  const path = snippet.path ?? freePath(language);
  const attempts: { state: ProjectState; before: string; reach: number }[] = [];
  for (const { before, ...frame } of rules.frameSnippet(code, hostText)) {
    const state = await ProjectState.of(view, disk, [{ path, text: before + frame.code + frame.after }]);
    const reach = (state.outline(path)?.syntaxErrors[0]?.start ?? Infinity) - before.length;
    attempts.push({ state, before, reach });
    if (reach === Infinity) break;
  }
  const { state, before } = attempts.reduce((best, each) => (each.reach > best.reach ? each : best));
  const environments = new Environments(state);
  const resolver = await environments.resolverFor(language, path);
  if (resolver) {
    resolver.modules.onUnbound = (file, name) =>
      file.path === path
        ? assumedMeaning(resolver, state, file, name, snippet.path === undefined)
        : undefined;
  }
  const report = await checkFiles(environments, [path], ({ start }) => start >= before.length);
  const linesBefore = before.split("\n").length - 1;
  const lastLine = code.trimEnd().split("\n").length;
  const placed = <T extends { line: number }>(items: readonly T[]): T[] =>
    items
      .filter(({ line }) => line > linesBefore)
      .map((item) => ({ ...item, path: shownPath, line: Math.min(item.line - linesBefore, lastLine) }));
  return {
    ...report,
    findings: placed(report.findings),
    unknown: placed(report.unknown),
    skipped: report.skipped.map(({ reason }) => ({ path: shownPath, reason })),
  };
}

/** Snippets leave their imports out: an unbound name may be a module or, without a file, any of the project's. */
function assumedMeaning(
  resolver: DeepResolver,
  state: ProjectState,
  file: FileOutline,
  name: string,
  isLoose: boolean,
): Value | undefined {
  const { libraries, rules } = resolver.around;
  if (name === rules.receiverName) return UNKNOWN_VALUE;
  const own = (isLoose ? state.symbolsNamed(name) : []).filter(
    (symbol) =>
      symbol.parent < 0 && symbol.owner === undefined && symbol.file.language.family === file.language.family,
  );
  if (own.length > 0)
    return own.every((symbol) => symbol.file.scope === own[0]?.file.scope)
      ? symbolsValue(own)
      : UNKNOWN_VALUE;
  const text = state.text(file.path) ?? "";
  const isQualifier = state
    .references(file.path)
    .some((each) => each.name === name && text[each.start + name.length] === ".");
  const modules = (isQualifier ? libraries.modulesCalled(name) : [])
    .filter((specifier) => resolver.modules.lookupOf(file, specifier)?.found !== "missing")
    .map((specifier) => resolver.modules.moduleOf(file, specifier))
    .filter(({ is }) => is !== "missing");
  return modules.length > 0 ? unionOf(modules) : undefined;
}

function hostTextOf(view: IndexView, path: string): string | undefined {
  const file = view.files.get(path);
  if (!file) return undefined;
  requireReadable(file);
  if (file.reason)
    throw new PleatError(
      "UNSUPPORTED",
      `${path} cannot hold a snippet (${file.reason}). Leave the file out.`,
    );
  // Text after a directive could move the end of what it restricts.
  if (view.source(path).masked.length > 0)
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${path} holds restricted code. Check the snippet without the file.`,
    );
  return view.source(path).text;
}

/** A path at the root that no file has. In a language of packages, it is one of its own. */
function freePath(language: Language): string {
  const name = `${SNIPPET_NAME}${language.extensions[0]}`;
  return language.modules.scopeOf ? childPath(SNIPPET_NAME, name) : name;
}
