import { type IndexedSymbol } from "../../index/outline.ts";
import { linesAfter } from "../../syntax/editing/text-edits.ts";
import { Draft } from "../draft.ts";
import type { Needs, Wanted } from "./needs.ts";
import { type Reading } from "./reading.ts";
import { statementsOf } from "./importers.ts";
import { type Relocation } from "./relocation.ts";
import { dropUnusedImports, isTakenFrom } from "./unused-imports.ts";

/** Adds the exports and imports that are needed, and drops those that no longer are. Returns what the caller should know. */
export async function settleImports(
  move: Relocation,
  needs: Needs,
  drafts: ReadonlyMap<string, Draft>,
  readings: ReadonlyMap<string, Reading>,
  passedOn: ReadonlyMap<string, IndexedSymbol>,
): Promise<string[]> {
  const { rules, view } = move;
  const notes: string[] = [];
  for (const [key, symbol] of passedOn) {
    const [path = "", name = ""] = key.split("\0");
    const [reading, from, scope] = [
      readings.get(path) as Reading,
      move.pathAfter(path),
      move.scopeAt(move.pathOf(symbol)),
    ];
    const isTypeOnly = move.isTypeOnly(symbol);
    const isListed = reading.entries.some((entry) => entry.role === "lists" && entry.symbol === symbol);
    const passer = {
      specifier: needs.specifierIn(reading, from, scope),
      scope,
      name: move.nameAfter(symbol, name),
      local: name,
      symbol,
      isTypeOnly,
    };
    const draft = drafts.get(from) as Draft;
    needs.expose(symbol, name);
    if (rules.asModule) needs.add(from, { ...passer, role: "binds" });
    else if (!isListed)
      draft.apply([
        linesAfter(
          draft.text,
          draft.text.length,
          rules.writeImport([{ ...passer, role: "passesOn" }], reading.source),
        ),
      ]);
    notes.push(`${from} passes ${name} on, so its importers need no change.`);
  }
  for (const [path, draft] of drafts) {
    const origin = readings.get(move.outlineAt(path)?.path ?? "");
    for (const [name, { local, origin: source }] of needs.exports.get(path) ?? []) {
      const edits = rules.expose?.(await draft.source(), local, name, source) ?? [];
      const wasExported =
        source.facts.exports.some((each) => each.name === name) ||
        [...move.defaultNames.values()].includes(name);
      if (edits.length > 0 && !wasExported) notes.push(`${path} now exports ${name}.`);
      draft.apply(edits);
    }
    const model = origin?.entries.length
      ? origin
      : (readings.get(move.origins.get(path)?.path ?? "") ?? origin);
    const like = model?.source;
    // A new file keeps the order that its imports had.
    const placeOf = ({ local }: Wanted): number =>
      origin || !like ? 0 : like.facts.imports.findIndex(({ name }) => name === local);
    const wanted = (needs.imports.get(path) ?? []).toSorted(
      (a, b) => Number(a.isTypeOnly === true) - Number(b.isTypeOnly === true) || placeOf(a) - placeOf(b),
    );
    for (const statement of like ? statementsOf(move, wanted, { text: like.text, path }) : [])
      draft.apply(draft.editor.addImport(await draft.source(), statement));
    const isMoved = (name: string): boolean =>
      origin?.outline.named(name).some((each) => move.isRehomed(each)) ?? false;
    await dropUnusedImports(
      draft,
      (name) => origin !== undefined && !isMoved(name) && isTakenFrom(view, origin.file.path, name),
    );
  }
  return notes;
}
