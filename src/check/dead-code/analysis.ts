import { groupBy } from "../../base/collections.ts";
import { isGenerated } from "../../read/generated.ts";
import type { FileOutline } from "../../index/outline.ts";
import { recordingFiles } from "../../semantics/host.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import { CERTAIN, likely, possible } from "../../model/liveness.ts";
import { isTestPath } from "../../languages/registry.ts";
import { isTemplate } from "../../languages/unparsed.ts";
import { applicationOf } from "../../read/routes/application.ts";
import { findTargets } from "../../read/targets.ts";
import { unindexedCode } from "../../read/unread.ts";
import type { PathTest } from "../../workspace/patterns.ts";
import { spreadUse } from "./graph.ts";
import { type LanguageSurvey, addImplicitUses, addUnreadCode } from "./implicit-uses.ts";
import { Mentions } from "./mentions.ts";
import { addExports, addReferences } from "./references.ts";
import { Units } from "./units.ts";

export interface AnalysisOptions {
  readonly entrypoints: readonly string[];
  readonly withoutTests: boolean;
  readonly isClosed: boolean;
  readonly cwd: string | undefined;
}

const NOT_IMPORTED = possible("nothing imports its file, which may be loaded by its path");
const PLUG_IN = likely("it extends a type in a file that nothing imports, as a plug-in does");
const NOT_OURS = /(?:^|\/)(?:vendor|_vendor|third_party)\//;

/** Every symbol of the project, each with the surest way in which it is used. */
export async function analyzeUse(
  view: IndexView,
  options: AnalysisOptions,
  isIgnored: PathTest,
): Promise<Units> {
  const units = new Units(view);
  const mentions = new Mentions(view, units);
  const counts = (path: string): boolean => !options.withoutTests || !isTestPath(path);
  const textOf = (path: string): string | undefined => {
    const file = view.files.get(path);
    return file && isReadable(file) ? view.source(path).text : undefined;
  };
  const keepAll = (file: FileOutline): void =>
    file.symbols.forEach((symbol) => units.root.add(units.of(symbol), CERTAIN));

  const sources = [...view.outlines()].filter(({ path }) => counts(path));
  const imported = new Set(sources.flatMap(({ path }) => view.importsOf(path)));
  for (const outlines of groupBy(sources, ({ language }) => language.family).values()) {
    const rules = await outlines[0]?.language.loadLivenessRules?.();
    const files = recordingFiles(view.host, view.resolver.memo);
    const language: LanguageSurvey | undefined = rules && {
      rules,
      survey: rules.survey({ files, outlines, isClosed: options.isClosed, textOf }),
    };
    const exposures = new Map(outlines.map((file) => [file, language?.survey.useOfExports(file)]));
    const isLibrary = [...exposures.values()].some((use) => use?.isPublic);
    for (const file of outlines) {
      const text = textOf(file.path) ?? "";
      addReferences(view, units, file, text, rules);
      mentions.addSource(file, text);
      if (file.syntaxErrors.length > 0) mentions.addText(file.path, text);
      const isExempt =
        isTestPath(file.path) || isIgnored(file.path) || NOT_OURS.test(file.path) || isGenerated(text);
      if (!language || isExempt || file.syntaxErrors.length > 0) keepAll(file);
      if (!language) continue;
      addExports(view, units, file, language.rules);
      addImplicitUses(view, units, file, text, language, isLibrary);
      if (!isTestPath(file.path)) units.root.add(units.exportsOf(file.scope), exposures.get(file));
      const isScript = (): boolean =>
        view.references(file.path).some(({ within, kind }) => within < 0 && kind === "call");
      if (!imported.has(file.path) && !file.language.modules.scopeOf && !isScript())
        for (const symbol of file.childrenOf())
          if (hasFlag(symbol, "exported"))
            units.root.add(units.of(symbol), symbol.bases?.length ? PLUG_IN : NOT_IMPORTED);
    }
  }
  for (const { path, status } of view.files.all) {
    const isOpaque = status === "text" || (status === "parsed" && isTemplate(path));
    if (isOpaque && counts(path)) mentions.addText(path, textOf(path) ?? "");
  }
  for (const { path, reason, text } of unindexedCode(view))
    if (text !== undefined && counts(path)) mentions.addText(path, text, reason === "minified");
  addUnreadCode(view, units);
  for (const { symbol } of (await applicationOf(view)).routes)
    if (symbol) for (const used of [units.of(symbol), units.of(symbol).needs]) units.root.add(used, CERTAIN);

  for (const target of options.entrypoints.flatMap((given) => findTargets(view, given, options.cwd))) {
    const file = view.outline(target.path);
    if (target.is === "symbol") {
      const unit = units.of(target.symbol);
      for (const used of [unit, unit.needs, ...unit.members]) units.root.add(used, CERTAIN);
    } else if (file) units.root.add(units.exportsOf(file.scope), CERTAIN);
  }
  spreadUse(units.root);
  return units;
}
