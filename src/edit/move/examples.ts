// What a move does to the code that comments show.
import { groupBy } from "../../base/collections.ts";
import { lineStartAt, overlaps, slice } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import type { Import } from "../../model/moving.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { insertion, replacement } from "../../syntax/editing/text-edits.ts";
import { type Example, Examples, doubtIn } from "../examples/example.ts";
import type { FileChange } from "../file-change.ts";
import type { Carried } from "./carry.ts";
import { statementsOf } from "./importers.ts";
import type { Needs } from "./needs.ts";
import type { Reading } from "./reading.ts";
import { type Relocation, ownScope, stemOf } from "./relocation.ts";

/** The examples of a file that have one of the words. */
async function examplesIn(
  examples: Examples,
  { outline, source, file }: Reading,
  words: RegExp,
): Promise<Set<Example>> {
  const found = new Set<Example>();
  for (const span of source.facts.comments) {
    for (const { index, 0: name } of slice(file.visible, span).matchAll(words)) {
      const example = await examples.at({
        file: outline,
        start: span.start + index,
        name,
        word: { role: "comment", span },
      });
      if (example) found.add(example);
    }
  }
  return found;
}

/** Leads the imports of a file's examples to the new place. Returns how many changed. */
export async function redirectExamples(
  move: Relocation,
  reading: Reading,
  edits: TextEdit[],
  doubts: Doubt[],
): Promise<number> {
  const { view, rules, before } = move;
  const { outline, file } = reading;
  const { length } = edits;
  const leaving = move.pieces
    .flatMap(({ symbols }) => symbols)
    .filter((each) => each.parent < 0 && move.isRehomed(each));
  const words = [...leaving.map(({ name }) => name), ...[...move.files.keys()].map(stemOf)];
  if (rules.packages || !words.some((word) => file.visible.includes(word))) return 0;
  for (const example of await examplesIn(new Examples(view), reading, /\b(?:import|require)\b/g)) {
    const entries = rules.importsIn(example.source.text, file.path).filter(({ role }) => role !== "lists");
    for (const [first, ...rest] of groupBy(
      entries,
      (entry) => entry.specifierSpan?.start ?? entry.start,
    ).values()) {
      const scope = first && move.locate(first.specifier, file.path, before, outline);
      if (!first || scope === undefined) continue;
      const scopes = new Set(
        [first, ...rest].map(({ name }) => {
          const symbol = leaving.find((each) => each.name === name && ownScope(each.file) === scope);
          const isPassedOn = !symbol || rules.isEntry?.(symbol.file.path, before);
          return isPassedOn ? move.scopeAfter(scope) : move.scopeAt(move.pathOf(symbol));
        }),
      );
      const [only = scope] = scopes;
      const start = example.outer(first.start);
      const like = { specifier: first.specifier, scope, from: file.path };
      const specifier =
        scopes.size === 1
          ? move.specifierOf(only, move.pathAfter(file.path, start), outline, like)
          : undefined;
      if (specifier === first.specifier) continue;
      const edit =
        specifier && first.specifierSpan && example.inFile(replacement(first.specifierSpan, specifier));
      if (!edit) doubts.push({ path: file.path, start, ...doubtIn(example) });
      else if (!edits.some((each) => overlaps(each, edit))) edits.push(edit);
    }
  }
  return edits.length - length;
}

/** Each name that a file's doctests take from the file, at its offset there. */
async function namesTakenBy(
  examples: Examples,
  reading: Reading,
): Promise<{ example: Example; name: string; start: number }[]> {
  const { outline } = reading;
  if (!(await outline.language.loadNaming?.())?.examples?.prompt) return [];
  return [...(await examplesIn(examples, reading, /(?<=^[ \t]*>>> +)\S/gm))].flatMap((example) =>
    example.references
      .filter(({ name, term }) => term.op === "global" && outline.exports.some((each) => each.name === name))
      .map(({ name, start }) => ({ example, name, start: example.outer(start) })),
  );
}

/** Gives a doctest an import of its own for a symbol that is parted from it. Returns the places that this serves. */
export async function importIntoExamples(
  move: Relocation,
  needs: Needs,
  reading: Reading,
  edits: TextEdit[],
): Promise<number[]> {
  const { outline, file, source } = reading;
  if (!move.pieces.some((piece) => piece.file === file)) return [];
  const served: number[] = [];
  const taken = await namesTakenBy(new Examples(move.view), reading);
  for (const [example, uses] of groupBy(taken, (each) => each.example)) {
    const first = example.outer(0);
    const lineStart = lineStartAt(file.visible, first);
    const prompt = file.visible.slice(lineStart, first);
    const from = move.pathAfter(file.path, first);
    // An import would run too late for an example that is read in parts, and needs a line of its own.
    if (!example.isWhole || !/^[ \t]*>>> $/.test(prompt)) continue;
    const imports = [...groupBy(uses, ({ name }) => name)].flatMap(([name, places]): Import | [] => {
      const symbol = outline.named(name).find(({ parent }) => parent < 0);
      const isAtHand =
        !symbol ||
        move.pathOf(symbol) === from ||
        needs.imports.get(from)?.some(({ local }) => local === name);
      const specifier = isAtHand
        ? undefined
        : move.rules.dottedName?.(move.scopeAt(move.pathOf(symbol)), move.after);
      if (specifier === undefined) return [];
      served.push(...places.map(({ start }) => start));
      return { specifier, name, local: name, role: "binds" };
    });
    const lines = statementsOf(move, imports, source).map((statement) => `${statement}\n${prompt}`);
    if (lines.length > 0) edits.push(insertion(first, lines.join("")));
  }
  return served;
}

/** The names in doctests that their files will no longer have. */
export async function strandedExamples(
  { move, readings, served }: Carried,
  changes: readonly FileChange[],
): Promise<Doubt[]> {
  const examples = new Examples(move.view);
  const doubts: Doubt[] = [];
  for (const reading of readings) {
    const { path } = reading.file;
    if (move.pieces.length === 0 || !changes.some((each) => each.path === path)) continue;
    for (const { name, start } of await namesTakenBy(examples, reading)) {
      const after = changes.find((each) => each.path === move.pathAfter(path, start))?.result?.outline;
      if (after && !after.exports.some((each) => each.name === name) && !served.get(path)?.includes(start))
        doubts.push({
          path,
          start,
          kind: "code",
          reason: "an example needs a name that its file no longer has",
        });
    }
  }
  return doubts;
}
