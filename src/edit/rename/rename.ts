import { groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { childPath, directoryOf, extensionOf, fileNameOf } from "../../base/paths.ts";
import { listed, plural } from "../../base/text.ts";
import type { TextEdit } from "../../model/editor.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { type IndexedSymbol, addressOf, isLocal } from "../../model/outline.ts";
import { familyOf } from "../../read/refs/family.ts";
import { isMember } from "../../read/refs/hierarchy.ts";
import { type Occurrence, symbolsAt } from "../../read/refs/occurrences.ts";
import { type Use, usesOf } from "../../read/refs/uses.ts";
import { requireUnrestricted, symbolOf } from "../actions/step.ts";
import { nameSpans, requireName } from "../actions/update-field.ts";
import { type Job, type Refactoring, stepOf } from "../refactoring.ts";
import { conclude } from "../remaining.ts";
import { Also } from "./also.ts";
import { requireNoCollision } from "./collisions.ts";
import { isNamedInDocs, seemsAboutCode } from "./docs.ts";
import { settleExamples } from "./examples.ts";
import { type Hazards, hazardsOf } from "./hazards.ts";
import { renameLocal } from "./locals.ts";
import { type Renaming, type Site, editsOf, siteOf } from "./sites.ts";
import { requireSameMeaning } from "./verify.ts";

const MAX_NAMED_FILES = 3;

export async function planRename(job: Job): Promise<Refactoring> {
  const { view, patch } = job;
  const step = stepOf(job);
  const symbol = symbolOf(step);
  const rules = await symbol.file.language.loadNaming?.();
  if (!rules)
    throw new PleatError(
      "UNSUPPORTED",
      `RENAME does not work in ${step.file.path}. Use UPDATE_FIELD name, and patch the uses that refs lists.`,
    );
  const old = patch.old?.trim() || undefined;
  const isLocalMeant = old !== undefined && (old !== symbol.name || hasParameter(symbol, old));
  const name = requireName(rules, step.file.path, step.value, isLocalMeant ? undefined : symbol);
  if (name === (old ?? symbol.name))
    return { edits: new Map<string, TextEdit[]>([[step.file.path, []]]), finish: () => ({ lines: [] }) };
  requireUnrestricted([symbol]);
  const also = new Also(job, old ?? symbol.name);
  if (isLocalMeant) return renameLocal(job, { rules, symbol, old, name, also });
  if (symbol.kind === "test" || hasFlag(symbol, "constructor"))
    throw new PleatError(
      "UNSUPPORTED",
      `${symbol.label} is a ${symbol.kind === "test" ? "test case. Use REPLACE_TEXT" : "constructor. Rename its type, or give a parameter as old"}.`,
    );
  nameSpans(await step.file.source(), symbol);

  const relativesOf = (member: IndexedSymbol): Set<IndexedSymbol> => familyOf(view, member, rules);
  const near = relativesOf(symbol);
  requireUnrestricted(near);
  requireNoCollision(view, near, name);
  const uses = await usesOf(view, near, {
    signal: job.signal,
    relativesOf,
    isTaken: (place, verdict) => also.takes(place, verdict),
  });
  const { symbols: family, reach } = uses;
  const joined = [...family].filter((member) => !near.has(member));
  requireUnrestricted(joined);
  requireNoCollision(view, joined, name);

  const renamed = uses.certain.filter((use) => use.name === symbol.name);
  const isInDocs = isNamedInDocs(view, rules, family, renamed, uses.others.length > 0);
  const named = new Set(
    uses.doubts.filter((doubt) => isInDocs(doubt) === true || also.takesElsewhere(doubt)),
  );
  const open = uses.doubts.filter((doubt) => !named.has(doubt) && isInDocs(doubt) === undefined);
  const examples = await settleExamples(view, open, { family, name, also });
  const taken = [...named, ...examples.uses];
  also.requireAllTaken(renamed);
  // A template has rules of its own.
  const spell = async (use: Use): Promise<Site> =>
    siteOf({ view, rules: (await use.file.language.loadNaming?.()) ?? rules, family, name }, use);
  const sites = groupBy(
    [
      ...(await Promise.all(renamed.map(spell))),
      ...taken.map(({ path, start = 0 }): Site => ({
        path,
        start,
        text: name,
        nameOffset: 0,
        isReference: false,
      })),
    ],
    ({ path }) => path,
  );
  const unnamed = [...family].find(
    ({ file, nameStart }) => !sites.get(file.path)?.some(({ start }) => start === nameStart),
  );
  if (unnamed)
    throw new PleatError(
      "UNSUPPORTED",
      `${addressOf(unnamed)} is not named by an identifier. Use REPLACE_TEXT.`,
    );

  const renaming: Renaming = { view, rules, symbol, name, family, reach, sites };
  const { dictated, hidden, warnings } = hazardsOf(renaming);
  requireFreeToChoose(job, also, dictated);
  return {
    edits: editsOf(sites, symbol.name),
    moved: movedFiles(renaming),
    async finish(changes) {
      await requireSameMeaning(renaming, changes);
      return conclude(view, changes, {
        uses: renamed.filter(({ declares }) => declares.length === 0),
        doubts: [...hidden, ...examples.left],
        examples: examples.uses.length,
        notes: [...describeOthers(job, uses.others), ...describeJoined(joined), ...warnings, ...uses.notes],
        isAboutCode: seemsAboutCode(symbol.name),
      });
    },
  };
}

function requireFreeToChoose({ view }: Job, also: Also, dictated: Hazards["dictated"]): void {
  const places = dictated.map(({ member: { file, nameStart } }) => ({
    path: file.path,
    line: view.source(file.path).lines.lineOf(nameStart),
  }));
  const [[first], [place]] = [dictated, places];
  if (!first || !place || places.some((each) => also.lists(each))) return;
  const line = `${place.path}:${place.line}`;
  throw new PleatError(
    "INVALID_INPUT",
    `${first.member.label} must keep its name: ${first.reason}. To rename it all the same, send "also": ["${line}"].`,
    { also: [line] },
  );
}

function hasParameter({ parameterLists = [] }: IndexedSymbol, name: string): boolean {
  return parameterLists.flat().some((parameter) => parameter.name === name);
}

/** What a search for the old name will still find. */
function describeOthers({ view }: Job, others: readonly Occurrence[]): string[] {
  const [first] = others;
  if (!first) return [];
  const meant = others.map((place) => symbolsAt(view, place).find((each) => !isLocal(each)));
  const nameOf = (symbol: IndexedSymbol): string => (isMember(symbol) ? symbol.label : addressOf(symbol));
  const named = [
    ...groupBy(
      meant.flatMap((each, at) =>
        each ? nameOf(each) : others[at]?.role === "module" ? "the paths of modules" : [],
      ),
      (each) => each,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([each]) => each);
  const unnamed = [
    ...new Set(others.flatMap(({ path, role }, at) => (meant[at] || role === "module" ? [] : path))),
  ];
  const where = unnamed.length <= MAX_NAMED_FILES ? ` in ${unnamed.join(", ")}` : "";
  const rest = unnamed.length > 0 ? `locals, keys or libraries' names${where}` : "";
  const meanings = [listed(named, 3, ", "), rest].filter(Boolean).join(", and ");
  return [`${first.name} stays in ${plural(others.length, "place")}, for ${meanings}.`];
}

/** The members of literals are only uses to a reader. */
function describeJoined(joined: readonly IndexedSymbol[]): string[] {
  const named = joined.filter(({ file, parent }) => isTypeKind(file.symbols[parent]?.kind ?? "variable"));
  return named.length > 0
    ? [`Renamed with it, as they share uses: ${listed(named.map(addressOf), 5, ", ")}.`]
    : [];
}

function movedFiles({ view, rules, family, name }: Renaming): Map<string, string> {
  const namers = [...family].filter(
    ({ kind, parent, name: old, file: { path } }) =>
      rules.namesFileAfterType &&
      parent < 0 &&
      isTypeKind(kind) &&
      fileNameOf(path) === old + extensionOf(path),
  );
  return new Map(
    namers.map(({ file: { path } }) => {
      const to = childPath(directoryOf(path), name + extensionOf(path));
      if (view.files.get(to))
        throw new PleatError("INVALID_INPUT", `The name ${name} is taken: ${to} exists. Choose another.`);
      return [path, to];
    }),
  );
}
