import { contains } from "../../base/positions.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isRoutineKind } from "../../model/facts.ts";
import type { Answer } from "../answer.ts";
import { type Expansion, expand } from "../expand.ts";
import { symbolTarget } from "../targets.ts";
import type { Hit } from "./hits.ts";

/** One addition to a reply: a hit's line, the lines around it, or the symbol that holds it. */
export type Step =
  | { readonly is: "line" | "surroundings"; readonly hit: Hit }
  | { readonly is: "body"; readonly symbol: IndexedSymbol; readonly shown: () => Answer<Expansion> };

/** Before any body, so that a long one cannot hide where else to look. */
const LEADING_LINES = 12;
const CHARACTERS_PER_TOKEN = 3.4;
const LINE_TOKENS = 30;
const HEADING_TOKENS = 25;
const SURROUNDINGS_TOKENS = 80;
/** The longest symbols worth showing for one line in them. Other lines of a table or a type say little of that one. */
const MAX_LINES = { routine: 120, other: 30 };

/**
 * Best hits first. A symbol that would not fit is passed over, and its hit gets the lines around it.
 * Where the source itself matches, a use in a test, an example or a document gets only its line.
 */
export function planBodies(view: IndexView, hits: readonly Hit[], budget = Infinity): Step[] {
  const leading = hits.slice(0, Math.min(LEADING_LINES, Math.ceil(budget / 4 / LINE_TOKENS)));
  const steps = leading.map((hit): Step => ({ is: "line", hit }));
  const [rest, taken]: [Step[], Map<string, IndexedSymbol[]>] = [[], new Map<string, IndexedSymbol[]>()];
  let room = budget - HEADING_TOKENS * 2 - leading.length * LINE_TOKENS;
  const isInSource = hits.some(({ isAside, isImport }) => !isAside && !isImport);
  for (const hit of hits.toSorted((a, b) => a.rank - b.rank)) {
    const [symbol, inFile = []] = [enclosing(hit.symbol), taken.get(hit.path)];
    const line: Step[] = leading.includes(hit) ? [] : [{ is: "line", hit }];
    const refund = leading.includes(hit) ? LINE_TOKENS : 0;
    const cost = symbol
      ? HEADING_TOKENS +
        (symbol.end - Math.min(symbol.start, symbol.doc?.start ?? Infinity)) / CHARACTERS_PER_TOKEN
      : Infinity;
    if (inFile.some((each) => contains(each, hit))) {
      room += refund;
      steps.push(...line);
    } else if (isInSource && hit.isAside && !hit.isDefinition) rest.push(...line);
    else if (symbol && cost <= room + refund && (hit.isDefinition || !isTooLong(symbol))) {
      room -= cost - refund;
      taken.set(hit.path, [...inFile, symbol]);
      steps.push(bodyStep(view, symbol), ...line);
    } else if (room >= SURROUNDINGS_TOKENS && !hit.isImport) {
      room -= SURROUNDINGS_TOKENS;
      steps.push(...line, { is: "surroundings", hit });
    } else rest.push(...line);
  }
  return [...steps, ...rest];
}

function isTooLong({ kind, startLine, endLine }: IndexedSymbol): boolean {
  return (
    endLine - startLine >= (isRoutineKind(kind) || kind === "test" ? MAX_LINES.routine : MAX_LINES.other)
  );
}

/** A local variable or a small callback says too little by itself. */
function enclosing(inner: IndexedSymbol | undefined): IndexedSymbol | undefined {
  const isMinor =
    inner &&
    (hasFlag(inner, "implicit") ||
      (isLocal(inner) &&
        inner.kind !== "test" &&
        !(isRoutineKind(inner.kind) && inner.endLine > inner.startLine + 3)));
  if (!isMinor) return inner?.isRestricted ? undefined : inner;
  const around = inner.file.symbols.findLast((each) => each.start < inner.start && contains(each, inner));
  return enclosing(around ?? parentOf(inner));
}

function bodyStep(view: IndexView, symbol: IndexedSymbol): Step {
  let shown: Answer<Expansion> | undefined;
  const show = (): Answer<Expansion> => {
    const ladder = expand(view, [symbolTarget(symbol)], undefined);
    return ladder.at(ladder.steps);
  };
  return { is: "body", symbol, shown: () => (shown ??= show()) };
}
