// The calls in the code that comments show.
import { contains } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import type { TextEdit } from "../../model/editor.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { IndexedSymbol, LocatedReference } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { applyEdits, replacement } from "../../syntax/editing/text-edits.ts";
import { type Example, Examples, doubtIn } from "../examples/example.ts";
import { type Callers, callAt, isThroughType } from "./callers.ts";
import { isSameCall, passedAt, spelled } from "./calls.ts";
import type { Change } from "./change.ts";
import { freeNamesIn } from "./importer.ts";
import { relisted } from "./lists.ts";

/** Returns the calls that changed, and the doubts that no example settled. */
export async function rewriteExamples(
  change: Change,
  { doubts, callees }: Callers,
): Promise<{ changed: { path: string }[]; left: Doubt[] }> {
  const examples = new Examples(change.job.view);
  const left: Doubt[] = [];
  const read = new Set<Example>();
  for (const doubt of doubts) {
    const { occurrence } = doubt;
    const example = occurrence && (await examples.at(occurrence));
    const meaning = occurrence && example?.meaningAt(occurrence.start, callees);
    // A sentence names a function with brackets that need not hold its arguments.
    const isWhole = example !== undefined && example.form !== "phrase";
    if (isWhole) read.add(example);
    if (meaning === "not" || (meaning === "certainly" && isWhole)) continue;
    left.push(example ? { ...doubt, ...doubtIn(example, meaning !== undefined) } : doubt);
  }
  const changed: { path: string }[] = [];
  // Two readings of one comment may share lines.
  const handled = new Set<string>();
  for (const example of read) {
    const { path } = example.source;
    for (const [start, edit] of editsIn(change, example, callees)) {
      if (handled.has(`${start} ${path}`)) continue;
      handled.add(`${start} ${path}`);
      if (!edit) left.push({ path, start, ...doubtIn(example) });
      else if (change.replace(await change.parsed(path), edit, edit.text)) changed.push({ path });
    }
  }
  return { changed, left };
}

/** By each use's offset in the file, inner calls first. No edit where the use cannot be rewritten. */
function* editsIn(
  change: Change,
  example: Example,
  callees: ReadonlySet<IndexedSymbol>,
): Generator<[number, TextEdit | undefined]> {
  const { source } = example;
  const syntax = change.rules.read(source);
  const isType = [...callees].some(({ kind }) => isTypeKind(kind));
  const uses = example.references
    .filter((each) => each.kind !== "import" && example.meaningOf(each, callees) === "certainly")
    .map((reference) => ({
      reference,
      call: callAt(syntax, reference.start, !isType && passesReceiver(change, example, reference)),
    }))
    .sort((a, b) => (b.call?.list.start ?? 0) - (a.call?.list.start ?? 0));
  const host = change.job.view.source(source.path).text;
  let edits: TextEdit[] = [];
  for (const { reference, call } of uses) {
    const start = example.outer(reference.start);
    if (!call && isType) continue;
    const passed =
      call &&
      passedAt(
        change,
        call,
        change.old.map(({ name }) => name),
        false,
      );
    const lacksName = (code = ""): boolean => freeNamesIn(code).some((name) => !wordPattern(name).test(host));
    if (
      !call ||
      typeof passed !== "object" ||
      (example.isRun && passed.some(({ text }) => lacksName(text)))
    ) {
      yield [start, undefined];
      continue;
    }
    const { list } = call;
    if (isSameCall(list, passed)) continue;
    const items = passed.map((each) => {
      const { old, text = "" } = each;
      const inner = edits.filter((edit) => old && contains(old, edit));
      const written = old ? applyEdits(source.text.slice(0, old.end), inner).slice(old.start) : text;
      return { text: spelled(change, each, written, passed.length), was: old };
    });
    const edit = replacement(
      list,
      relisted(source.text, source.facts.comments, list, items, source.indentUnit, false),
    );
    const inFile = example.inFile(edit);
    if (inFile) edits = [...edits.filter((each) => !contains(list, each)), edit];
    yield [start, inFile];
  }
}

function passesReceiver(change: Change, example: Example, reference: LocatedReference): boolean {
  return isThroughType(change, reference, example.source.text, (term) => example.evaluate(term));
}
