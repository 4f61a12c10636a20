// Where a function may import for itself, that breaks a cycle which would fail while loading.
import { groupBy } from "../../base/collections.ts";
import { contains, isFirstOnLine } from "../../base/positions.ts";
import { listed } from "../../base/text.ts";
import type { TextEdit } from "../../model/editor.ts";
import { type SymbolFact, isRoutineKind } from "../../model/facts.ts";
import type { FileOutline } from "../../model/outline.ts";
import { indentAt, insertion, linesAfter, skipTrivia } from "../../syntax/editing/text-edits.ts";
import type { Draft } from "../draft.ts";
import { withoutImports } from "../layout/removal.ts";
import { leftBehind, loadFailures, presentLoading } from "./cycles.ts";
import { statementsOf } from "./importers.ts";
import type { Module } from "./loading.ts";
import { bindingUses } from "./names.ts";
import type { Relocation } from "./relocation.ts";
import { isTakenFrom } from "./unused-imports.ts";

const MAX_NAMED = 5;

/** Only imports that the move made are deferred, and only where moving more code would not do. Returns what the caller should know. */
export async function deferImports(move: Relocation, drafts: ReadonlyMap<string, Draft>): Promise<string[]> {
  if (move.rules.cycles !== "import" || move.pieces.length === 0 || leftBehind(move).length > 0) return [];
  const before = presentLoading(move);
  const notes: string[] = [];
  for (;;) {
    const modules = new Map<string, Module>();
    for (const [path, draft] of drafts) {
      const { facts, text } = draft.edits.length > 0 ? await draft.source() : {};
      if (facts && text !== undefined) modules.set(path, { facts, references: facts.references, text });
    }
    const { cycle = [] } = loadFailures(move, modules).find(({ isCertain }) => isCertain) ?? {};
    const steps = cycle.map((from, at) => ({ from, to: cycle[(at + 1) % cycle.length] as string }));
    let note: string | undefined;
    for (const { from, to } of steps.toReversed()) {
      const draft = drafts.get(from);
      if (draft && !before.importsOf(from).includes(to)) note ??= await defer(move, draft, to);
    }
    if (note === undefined) return notes;
    notes.push(note);
  }
}

async function defer(move: Relocation, draft: Draft, to: string): Promise<string | undefined> {
  const { view, rules, after } = move;
  const source = await draft.source();
  const { text, path, facts } = source;
  const sample = [...move.origins.values()][0] as FileOutline;
  const entries = rules.importsIn(text, path);
  const deferred = entries.filter((entry) => {
    const specifiers = [entry.specifier, rules.asModule?.(entry).specifier ?? entry.specifier];
    return entry.isLeading && specifiers.some((each) => move.locate(each, path, after, sample) === to);
  });
  const isForOthers = ({ isKept, local }: (typeof entries)[number]): boolean =>
    isKept === true ||
    local === undefined ||
    entries.some(({ role, name }) => role === "lists" && name === local) ||
    (!view
      .outline(path)
      ?.named(local)
      .some((each) => move.isRehomed(each)) &&
      isTakenFrom(view, path, local));
  if (deferred.length === 0 || deferred.some(isForOthers)) return undefined;
  const uses = bindingUses(rules, source, entries).filter(({ entry }) => deferred.includes(entry));
  const byRoutine = groupBy(uses, (use) =>
    facts.symbols.find(({ kind, body }) => isRoutineKind(kind) && body && contains(body, use)),
  );
  const edits: TextEdit[] = [];
  for (const [routine, inside] of byRoutine) {
    const lines = statementsOf(move, [...new Set(inside.map(({ entry }) => entry))], source);
    const edit = routine && atStartOf(routine, text, lines);
    if (!edit) return undefined;
    edits.push(edit);
  }
  draft.apply([...edits, ...withoutImports(text, facts.comments, entries, new Set(deferred))]);
  const names = listed(
    deferred.flatMap(({ local }) => local ?? []),
    MAX_NAMED,
    ", ",
  );
  return `${path} imports ${names} inside functions, as a cycle of imports would fail on loading.`;
}

function atStartOf({ body, doc }: SymbolFact, text: string, lines: readonly string[]): TextEdit | undefined {
  const first = skipTrivia(text, body?.start ?? 0);
  if (!body || !isFirstOnLine(text, first)) return undefined;
  const indent = indentAt(text, first);
  const code = lines.join(`\n${indent}`);
  return doc && contains(body, doc)
    ? linesAfter(text, doc.end, `${indent}${code}\n`)
    : insertion(first, `${code}\n\n${indent}`);
}
