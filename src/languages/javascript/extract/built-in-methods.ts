// What the methods of arrays, sets and maps return. The receiver must be a collection by this file's own
// text, so that a project's method of the same name keeps its own result.
import { type Draft, type SymbolDraft, bindingsOf } from "../../../syntax/drafts.ts";
import type { FileWalk } from "./context.ts";
import { arrayOf } from "./values.ts";

type Collection = Extract<Draft, { op: "collection" }>;
type Result = (receiver: Collection) => Draft;

const element: Result = ({ of }) => of;
const elements: Result = ({ of }) => arrayOf(of);
const iterator = (of: Draft): Draft => ({ op: "collection", of, name: "IterableIterator" });
const entryPart = ({ of }: Collection, index: number): Draft => ({ op: "item", of, index });

const RESULTS = new Map<string, Result>([
  ...["at", "find", "findLast", "pop", "shift"].map((name) => [`Array.${name}`, element] as const),
  ...["concat", "filter", "reverse", "slice", "sort", "splice", "toReversed", "toSorted"].map(
    (name) => [`Array.${name}`, elements] as const,
  ),
  ["Array.values", ({ of }) => iterator(of)],
  ["Set.values", ({ of }) => iterator(of)],
  ["Map.entries", ({ of }) => iterator(of)],
  ["Map.keys", (map) => iterator(entryPart(map, 0))],
  ["Map.values", (map) => iterator(entryPart(map, 1))],
  ["Map.get", (map) => entryPart(map, 1)],
  ["WeakMap.get", (map) => entryPart(map, 1)],
]);
const METHOD_NAMES = new Set([...RESULTS.keys()].map((key) => key.slice(key.indexOf(".") + 1)));

/** The result of a call. For a method that a collection may have, it is settled once the file has been walked. */
export function resultOfCall(called: Draft, file: FileWalk): Draft {
  const result: Draft = { op: "call", of: called };
  if (called.op !== "member" || !METHOD_NAMES.has(called.name)) return result;
  const items: Draft[] = [result];
  file.lastSteps.push(() => {
    const receiver = collectionIn(called.of, file, 0);
    const known = receiver && RESULTS.get(`${receiver.name}.${called.name}`)?.(receiver);
    if (known) items[0] = known;
  });
  return { op: "union", items };
}

function collectionIn(draft: Draft | undefined, file: FileWalk, depth: number): Collection | undefined {
  if (!draft || depth > 8) return undefined;
  switch (draft.op) {
    case "collection":
      return draft;
    case "name": {
      const bindings = bindingsOf(draft);
      return bindings.length === 1 ? collectionIn(bindings[0]?.term, file, depth + 1) : undefined;
    }
    case "declared":
      return collectionIn(draft.symbol.holds, file, depth + 1);
    case "union": {
      const present = draft.items.filter(({ op }) => op !== "nothing");
      return present.length === 1 ? collectionIn(present[0], file, depth + 1) : undefined;
    }
    case "member": {
      const holder = draft.of.op === "instance" ? draft.of.of : draft.of;
      const field: SymbolDraft | undefined =
        holder.op === "declared" ? file.classMembers.get(holder.symbol)?.get(draft.name) : undefined;
      return collectionIn(field?.holds, file, depth + 1);
    }
    default:
      return undefined;
  }
}
