// Whether one name exists: in the project, or in a library.
import { PleatError } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { listed } from "../base/text.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { alternativesOf, symbolsValue } from "../semantics/values.ts";
import { isTypeKind } from "../model/facts.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { Language } from "../model/language.ts";
import { type ApiLookup, followMembers, lookUpApi, readsLibraries, shownPath } from "../libraries/api.ts";
import type { Environments } from "../libraries/environments.ts";
import { isLibraryFile } from "../model/outline.ts";
import { similarTargets, symbolsMatching } from "../read/symbol-lookup.ts";
import { unreadMentions, unsearchedFiles } from "../read/unread.ts";
import { holdsCode } from "./files.ts";
import type { Skipped } from "./findings.ts";

export interface Verdict {
  verdict: "exists" | "missing" | "unknown";
  name: string;
  /** Where it exists. */
  origin?: "project" | "library";
  language?: string;
  path?: string;
  line?: number;
  kind?: string;
  signature?: string;
  reason?: string;
  suggestions: string[];
  /** Source files that could not be searched for a missing symbol. */
  skipped?: Skipped[];
}

export async function apiVerdict(
  environments: Environments,
  name: string,
  language?: Language,
): Promise<Verdict> {
  const lookup = await lookUpApi(environments, name, language);
  if (!lookup)
    return { verdict: "unknown", name, reason: `check does not support ${language?.id}`, suggestions: [] };
  const own = lookup.isRecognised ? undefined : await projectVerdict(environments, name, language);
  if (own) return own;
  const verdict = verdictOf(environments, name, lookup);
  if (verdict.verdict !== "missing" || lookup.isRecognised) return verdict;
  return (
    doubtFromUnread(environments, name, verdict.suggestions) ??
    doubtFromLanguages(environments, verdict, language)
  );
}

function doubtFromUnread({ state }: Environments, name: string, suggestions: string[]): Verdict | undefined {
  const [mention] = unreadMentions(state.view, name.split(/[.#]/).at(-1) ?? name);
  const reason = `${mention?.path} mentions it, and could not be parsed`;
  return mention && { verdict: "unknown", name, reason, suggestions };
}

/** A name that none of the libraries we read has may be from one of a language whose libraries we do not. */
function doubtFromLanguages(
  { state }: Environments,
  verdict: Verdict,
  stated: Language | undefined,
): Verdict {
  const code = state.files.all.filter((file) => holdsCode(file));
  const unchecked = code.filter(({ path }) => !readsLibraries(languageOfPath(path)));
  if (stated || unchecked.length * 2 <= code.length) return verdict;
  const extensions = [...new Set(unchecked.map(({ path }) => extensionOf(path)))];
  const reason = `check cannot read the libraries of most of this project (${listed(extensions, 3, ", ")}); give lang if it is another's`;
  return { verdict: "unknown", name: verdict.name, reason, suggestions: [] };
}

export async function symbolVerdict(
  environments: Environments,
  name: string,
  language?: Language,
): Promise<Verdict> {
  const { state } = environments;
  const own = await projectVerdict(environments, name, language);
  if (own) return own;
  const suggestions = similarTargets(state.view, name);
  const doubt = doubtFromUnread(environments, name, suggestions);
  if (doubt) return doubt;
  const lookup =
    name.includes(".") && !name.includes("#") ? await lookUpApi(environments, name, language) : undefined;
  if (lookup?.isRecognised) return verdictOf(environments, name, lookup);
  const skipped = unsearchedFiles(state.view, language);
  return {
    verdict: "missing",
    name,
    reason: "the project defines no such symbol",
    suggestions,
    ...(skipped.length > 0 && { skipped }),
  };
}

/** Undefined where the project has neither the symbol nor what it would be a member of. */
async function projectVerdict(
  environments: Environments,
  name: string,
  language: Language | undefined,
): Promise<Verdict | undefined> {
  const { view } = environments.state;
  const [, path, local = name] = /^(.+)#(.+)$/.exec(name) ?? [];
  const file = path === undefined ? undefined : view.outline(path);
  if (path !== undefined && !file && /[./]/.test(path))
    throw new PleatError("TARGET_NOT_FOUND", `The project has no source file ${path}. Find it with search.`);
  const matching = (wanted: string): IndexedSymbol[] =>
    symbolsMatching(view, wanted, file).filter(
      (symbol) => !language || symbol.file.language.family === language.family,
    );
  const [symbol] = matching(local);
  if (symbol) return { verdict: "exists", name, ...placeOf(environments, symbol), suggestions: [] };
  const parts = local.split(".");
  const verdicts: Verdict[] = [];
  for (let cut = parts.length - 1; cut > 0 && verdicts.length === 0; cut--) {
    const ownerName = parts.slice(0, cut).join(".");
    for (const owner of matching(ownerName).filter(
      ({ kind, parent }) => kind !== "method" && kind !== "function" && (cut > 1 || parent < 0),
    )) {
      const resolver = await environments.resolverFor(owner.file.language, owner.file.path);
      const members = parts.slice(cut);
      const verdict = resolver
        ? verdictOf(environments, name, followMembers(resolver, symbolsValue([owner]), ownerName, members))
        : inheritedVerdict(environments, name, owner, members);
      if (verdict) verdicts.push(verdict);
    }
  }
  return ["exists", "unknown", "missing"].flatMap((each) =>
    verdicts.filter(({ verdict }) => verdict === each),
  )[0];
}

/** In a language whose libraries we cannot read, only the project's own bases can be searched. */
function inheritedVerdict(
  environments: Environments,
  name: string,
  owner: IndexedSymbol,
  [member, ...further]: readonly string[],
): Verdict | undefined {
  if (member === undefined || further.length > 0 || !isTypeKind(owner.kind)) return undefined;
  const { resolver } = environments.state.view;
  const type = { is: "instance", types: [owner] } as const;
  const found = resolver.member(type, member);
  const [symbol] = found.is === "symbols" ? found.symbols : [];
  if (symbol) return { verdict: "exists", name, ...placeOf(environments, symbol), suggestions: [] };
  if (resolver.members.lineage(type).every(({ value }) => value.is === "instance")) return undefined;
  const reason = `${owner.name} may inherit it from a library, which check cannot read for ${owner.file.language.id}`;
  return { verdict: "unknown", name, reason, suggestions: [] };
}

function verdictOf(
  environments: Environments,
  name: string,
  { verdict, value, reason, suggestions, resolver }: ApiLookup,
): Verdict {
  const [symbol] = (value ? alternativesOf(value) : []).flatMap((each) =>
    each.is === "symbols" ? each.symbols : [],
  );
  const base = { verdict, name, language: resolver.around.language.family, suggestions };
  if (symbol) return { ...base, ...placeOf(environments, symbol) };
  if (verdict !== "exists") return { ...base, ...(reason && { reason }) };
  const [file] = value?.is === "module" ? resolver.modules.ask(value.scope, WHOLE_SCOPE).files : [];
  const place = file && { kind: "module", path: shownPath(file.path, environments.state.disk), line: 1 };
  return { ...base, origin: "library", ...place };
}

function placeOf(
  { state }: Environments,
  { file, startLine, kind, signature }: IndexedSymbol,
): Partial<Verdict> {
  return {
    origin: isLibraryFile(file) ? "library" : "project",
    language: file.language.family,
    path: isLibraryFile(file) ? shownPath(file.path, state.disk) : file.path,
    line: startLine,
    kind,
    signature,
  };
}
