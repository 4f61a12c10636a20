// CHANGE_SIGNATURE: one new parameter list for a function and its relatives, and new arguments for each call.
import { groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { LineMap, contains } from "../../base/positions.ts";
import { clip, listed } from "../../base/text.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { type IndexedSymbol, addressOf, parentOf } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { familyOf } from "../../read/refs/family.ts";
import { isEnclosed } from "../../syntax/editing/slots.ts";
import { requireUnrestricted, symbolOf } from "../actions/step.ts";
import type { FileChange } from "../file-change.ts";
import { trimCode } from "../layout/fit.ts";
import { type Job, type Refactoring, stepOf } from "../refactoring.ts";
import { conclude } from "../remaining.ts";
import { hazardsOf } from "../rename/hazards.ts";
import { rewriteCalls } from "./calls.ts";
import { findCallers } from "./callers.ts";
import { Change } from "./change.ts";
import { redefine, removedButUsed } from "./definitions.ts";
import { rewriteExamples } from "./examples.ts";
import { adaptLambdas, adaptValues } from "./lambdas.ts";
import { isCompatible, lacksArgument, successorsOf, withDeclarations } from "./mapping.ts";

const MAX_QUOTED = 20;
const MAX_QUOTED_LENGTH = 100;

export async function planSignature(job: Job): Promise<Refactoring> {
  const { view, patch } = job;
  const step = stepOf(job);
  const symbol = routineOf(symbolOf(step));
  const rules = await step.file.editor?.loadSignatureRules?.();
  if (!rules)
    throw new PleatError(
      "UNSUPPORTED",
      `CHANGE_SIGNATURE does not work in ${step.file.path}. Use UPDATE_FIELD parameters, and patch the calls that refs lists.`,
    );
  const naming = await symbol.file.language.loadNaming?.();
  const isConstructor = isConstructorOf(symbol);
  const relativesOf = (member: IndexedSymbol): Set<IndexedSymbol> =>
    isConstructor ? new Set([member]) : familyOf(view, member, naming);
  requireUnrestricted(relativesOf(symbol));
  const [list, overload] = rules.read(await step.file.source()).parametersOf(symbol);
  if (!list || overload)
    throw new PleatError(
      "UNSUPPORTED",
      `${symbol.label} has ${list ? "a parameter list for each of its overloads" : "no parameter list"}. Use REPLACE_TEXT.`,
    );

  const [receiver] = list.items.filter(({ passed }) => passed === "receiver");
  const given = withDeclarations(trimCode(step.value), list.items);
  const bare = isEnclosed(given.trim(), "(", ")") ? given.trim().slice(1, -1) : given;
  const parse = (text: string): ReturnType<typeof rules.parse> =>
    rules.parse(text, step.file.path, receiver !== undefined);
  // A receiver that the value leaves out was not meant to go.
  const lacksReceiver = receiver && rules.byKeyword && parse(bare)?.[0]?.name !== receiver.name;
  const value = lacksReceiver ? [receiver.text, bare.trim()].filter(Boolean).join(", ") : bare;
  const wanted = parse(value);
  if (!wanted)
    throw new PleatError(
      "PARSE_ERROR",
      `The value is not a parameter list for ${step.file.path}. Give it without its brackets.`,
    );
  const successors = successorsOf(list.items, wanted, patch.arguments ?? {});
  const change = new Change({ job, rules, symbol, old: list.items, successors, value });

  const callers = await findCallers(change, isConstructor, relativesOf);
  requireUnrestricted(callers.family);
  const lacking = successors.filter(lacksArgument).map(({ name, text }) => name ?? text);
  if (lacking.length > 0 && callers.calls.length > 0)
    throw new PleatError(
      "INVALID_INPUT",
      `Existing calls need a value for ${lacking.join(" and ")}. Give it in "arguments", as in {"${lacking[0]}": "0"}. To rename a parameter, use RENAME with "old".`,
    );
  const fits = isCompatible(list.items, successors);
  const mayBreak = !fits || successors.some(({ argument }) => argument !== undefined);
  // These come first, as a call carries the edits inside its arguments along.
  const adapted = mayBreak ? await adaptValues(change, callers.values) : [];
  if (!fits) adapted.push(...(await adaptLambdas(change, callers.family)));
  const examples = mayBreak ? await rewriteExamples(change, callers) : { changed: [], left: [] };
  const changed = await rewriteCalls(change, callers.calls, callers.family);
  for (const member of callers.family) await redefine(change, member);
  const hazards =
    naming && !fits && !isConstructor
      ? hazardsOf({
          view,
          rules: naming,
          symbol,
          name: symbol.name,
          family: callers.family,
          reach: undefined,
          sites: new Map(),
        }).hidden
      : [];
  return {
    edits: change.edits,
    imports: change.imports,
    finish: async (changes) =>
      conclude(view, changes, {
        uses: [...changed, ...adapted],
        doubts: [
          ...change.doubts,
          ...(await removedButUsed(change, callers.family, changes)),
          ...hazards,
          ...examples.left.filter((doubt) => doubt.kind !== "prose" || isWrittenAsCall(view, doubt)),
        ],
        examples: examples.changed.length,
        isAboutCode: () => true,
        notes: [...describeEffects(change, changes), ...(mayBreak ? callers.notes : [])],
      }),
  };
}

function isWrittenAsCall(view: IndexView, { path, start }: Doubt): boolean {
  return start !== undefined && /^[\w$]+\((?!\))/.test(view.source(path).text.slice(start, start + 200));
}

function describeEffects({ effects }: Change, changes: readonly FileChange[]): string[] {
  return [...groupBy(effects, ({ effect }) => effect)].map(([effect, calls]) => {
    const places = calls.toReversed().map(({ path, start, was }) => {
      const { result, map } = changes.find((each) => each.path === path) ?? {};
      const line = new LineMap(result?.visible ?? "").lineOf(map?.start(start) ?? start);
      return ` ${path}:${line} was ${clip(was.replace(/\s+/g, " "), MAX_QUOTED_LENGTH)}`;
    });
    return `warning: ${effect}:\n${listed(places, MAX_QUOTED, "\n")}`;
  });
}

function isConstructorOf(symbol: IndexedSymbol): boolean {
  return hasFlag(symbol, "constructor") && parentOf(symbol) !== undefined;
}

/** A type stands for its constructor. */
function routineOf(symbol: IndexedSymbol): IndexedSymbol {
  if (!isTypeKind(symbol.kind)) return symbol;
  const [first, ...others] = symbol.file
    .childrenOf(symbol)
    .filter((each) => isConstructorOf(each) && contains(symbol, each));
  if (others.length > 0)
    throw new PleatError(
      "AMBIGUOUS_TARGET",
      `${symbol.label} has several constructors. Choose one: ${[first, ...others].flatMap((each) => (each ? addressOf(each) : [])).join(", ")}`,
    );
  return first ?? symbol;
}
