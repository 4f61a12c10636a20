import { groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { directoryOf } from "../../base/paths.ts";
import {
  type FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  addressOf,
  isLocal,
} from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { RenameRules, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import { restrictedError } from "../../read/excerpt.ts";
import { symbolTarget } from "../../read/targets.ts";
import { type Step, symbolOf } from "../actions/step.ts";
import { nameSpans, requireName } from "../actions/update-field.ts";
import type { FileChange } from "../file-change.ts";
import type { OpenFile } from "../open-file.ts";
import { familyOf, isMember, requireNoCollision } from "./family.ts";
import { type Leftover, findLeftovers, locateLeftovers } from "./leftovers.ts";
import type { Renaming, Site } from "./renaming.ts";
import { meaningOf, occurrencesOf } from "./uses.ts";
import { requireSameMeaning } from "./verify.ts";

export interface Rename {
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  /** Refuses a result in which some name means something else than before. Returns what was left. */
  verify(changes: readonly FileChange[]): Leftover[];
}

export async function planRename(
  view: IndexView,
  step: Step,
  open: (path: string) => Promise<OpenFile>,
): Promise<Rename> {
  const symbol = symbolOf(step);
  const rules = step.file.editor?.rename;
  if (!rules) {
    throw new PleatError(
      "UNSUPPORTED",
      `RENAME does not work in ${step.file.path}. Use UPDATE_FIELD name, and patch the uses that refs lists.`,
    );
  }
  if (symbol.kind === "test" || hasFlag(symbol, "constructor"))
    throw new PleatError(
      "UNSUPPORTED",
      `${symbol.label} is a ${symbol.kind === "test" ? "test case" : "constructor"}. Use REPLACE_TEXT.`,
    );
  nameSpans(await step.file.source(), symbol);
  const name = requireName(step.file, symbol, step.value);
  if (name === symbol.name) return { edits: new Map([[step.file.path, []]]), verify: () => [] };

  const family = familyOf(view, symbol);
  const restricted = [...family].find((member) => member.isRestricted);
  if (restricted) throw restrictedError(symbolTarget(restricted));
  requireNoCollision(view, family, name);
  const reach = reachOf(view, rules, family);
  const occurrences = occurrencesOf(view, symbol.name, reach);
  const sites = new Map<string, Site[]>();
  const renaming: Renaming = { view, rules, symbol, name, family, reach, occurrences, sites };
  for (const path of occurrences.keys()) {
    const outline = view.outline(path);
    const found = outline?.language.family === symbol.file.language.family ? sitesIn(renaming, outline) : [];
    if (found.length > 0) sites.set(path, found);
  }
  const unnamed = [...family].find(
    (member) => !sites.get(member.file.path)?.some(({ start }) => start === member.nameStart),
  );
  if (unnamed)
    throw new PleatError(
      "UNSUPPORTED",
      `${addressOf(unnamed)} is not named by an identifier. Use REPLACE_TEXT.`,
    );

  const left = await findLeftovers(renaming, open);
  return {
    edits: new Map(
      [...sites].map(([path, found]) => [
        path,
        found.map(({ start, text }) => ({ start, end: start + symbol.name.length, text })),
      ]),
    ),
    verify(changes) {
      requireSameMeaning(renaming, changes);
      return locateLeftovers(view, left, changes);
    },
  };
}

/** The only files that can name the family, where the language says so. */
function reachOf(
  view: IndexView,
  rules: RenameRules,
  family: ReadonlySet<IndexedSymbol>,
): Set<string> | undefined {
  const members = [...family];
  if (members.every((member) => isLocal(member) && !isMember(member)))
    return new Set(members.map(({ file }) => file.path));
  if (!rules.exportsBySpelling || members.some((member) => hasFlag(member, "exported"))) return undefined;
  // By folder rather than by scope, which leaves out assembly and files that could not be read.
  return new Set(members.flatMap(({ file }) => view.files.pathsIn(directoryOf(file.path))));
}

function sitesIn(renaming: Renaming, outline: FileOutline): Site[] {
  const { view, rules, symbol, name, family, occurrences } = renaming;
  const { text } = view.source(outline.path);
  const all = view.references(outline.path);
  const referencesAt = groupBy(
    all.filter((reference) => reference.name === symbol.name),
    ({ start }) => start,
  );
  const defined = new Set(
    outline
      .named(symbol.name)
      .filter((each) => family.has(each))
      .map(({ nameStart }) => nameStart),
  );
  const isOurs = (reference: LocatedReference): boolean =>
    meaningOf(view.resolver, outline, reference, family) === "certainly";
  const beforeAlias = new RegExp(`(?<=([\\p{ID_Continue}$]+)\\s+${rules.aliasKeyword}\\s+)`, "duy");

  return (occurrences.get(outline.path) ?? []).flatMap((start): Site | [] => {
    const references = referencesAt.get(start) ?? [];
    const ours = references.filter(isOurs);
    const isDefinition = defined.has(start);
    if (ours.length === 0 && !isDefinition) {
      // In `a as a` and `default as a`, the alias is how the uses that are renamed reach the symbol.
      beforeAlias.lastIndex = start;
      const aliased =
        rules.aliasKeyword === undefined ? undefined : beforeAlias.exec(text)?.indices?.[1]?.[0];
      const isAlias = all.some((each) => each.start === aliased && each.kind === "import" && isOurs(each));
      return isAlias ? { start, text: name, nameOffset: 0, isReference: false } : [];
    }
    // A shorthand is a key and a value at once. Where only one of them is ours, it is spelled out.
    const shorthand = references.find((reference) => reference.shorthand !== undefined);
    const roles = new Set(ours.map((reference) => reference.shorthand));
    if (isDefinition) roles.add(shorthand?.shorthand === "key" ? "value" : "key");
    const isPlain = !shorthand || !rules.longhand || roles.has(undefined) || roles.size > 1;
    const written = isPlain
      ? name
      : roles.has("key")
        ? rules.longhand?.(name, symbol.name)
        : rules.longhand?.(symbol.name, name);
    const nameOffset = isPlain || roles.has("key") ? 0 : (written?.lastIndexOf(name) ?? 0);
    return { start, text: written ?? name, nameOffset, isReference: ours.length > 0 };
  });
}
