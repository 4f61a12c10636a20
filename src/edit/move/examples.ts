// What a move does to the code that comments show.
import { groupBy } from "../../base/collections.ts";
import { overlaps, slice } from "../../base/positions.ts";
import type { FileOutline } from "../../index/outline.ts";
import type { TextEdit } from "../../model/editor.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { replacement } from "../../syntax/editing/text-edits.ts";
import { type Example, Examples, doubtIn } from "../examples/example.ts";
import type { FileChange } from "../file-change.ts";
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

/** An example that tests run sees the names of its file. These use one that their file will no longer have. */
export async function strandedExamples(
  move: Relocation,
  readings: Iterable<Reading>,
  changes: readonly FileChange[],
): Promise<Doubt[]> {
  const examples = new Examples(move.view);
  const has = (outline: FileOutline | undefined, name: string): boolean =>
    outline?.exports.some((each) => each.name === name) ?? false;
  const doubts: Doubt[] = [];
  for (const reading of readings) {
    const { outline, file } = reading;
    const prompt = (await outline.language.loadNaming?.())?.examples?.prompt;
    if (!prompt || !changes.some(({ path }) => path === file.path)) continue;
    for (const example of await examplesIn(examples, reading, /(?<=^\s*>>> +)\w+/gm)) {
      for (const { name, term, start: inner } of example.references) {
        const start = example.outer(inner);
        const after = changes.find(({ path }) => path === move.pathAfter(file.path, start))?.result?.outline;
        if (term.op === "global" && after && has(outline, name) && !has(after, name))
          doubts.push({
            path: file.path,
            start,
            kind: "code",
            reason: "an example needs a name that its file no longer has",
          });
      }
    }
  }
  return doubts;
}
