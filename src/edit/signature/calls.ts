import { groupBy, uniqueBy } from "../../base/collections.ts";
import { contains, slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { List, WrittenArgument } from "../../model/parameters.ts";
import { AS_A_VALUE, type FoundCall } from "./callers.ts";
import type { Change, Parsed } from "./change.ts";
import { relisted } from "./lists.ts";
import {
  type Passed,
  type Successor,
  isCompatible,
  lostEffect,
  rearranged,
  takesArguments,
} from "./mapping.ts";

/** A default that means the same wherever it is written. */
const LITERAL = /^(?:-?[\d.]+|"[^"]*"|'[^']*'|true|false|null|True|False|None|undefined|\[\]|\{\}|\(\))$/;

/** Returns the calls that changed. */
export async function rewriteCalls(
  change: Change,
  calls: readonly FoundCall[],
  family: ReadonlySet<IndexedSymbol>,
): Promise<FoundCall[]> {
  const { old, successors } = change;
  if (isCompatible(old, successors) && successors.every(({ argument }) => argument === undefined)) return [];
  const changed: FoundCall[] = [];
  for (const [path, inFile] of groupBy(calls, (call) => call.path)) {
    const parsed = await change.parsed(path);
    const { source, file } = parsed;
    // Inner calls first, so that an outer one carries their new text along.
    for (const call of uniqueBy(inFile, ({ list }) => list.start).sort(
      (a, b) => b.list.start - a.list.start,
    )) {
      const { list, start } = call;
      const isForwarding =
        /\bsuper\b(?:\([^()]*\))?\.$/.test(source.text.slice(Math.max(0, start - 80), start)) &&
        [...family].some((member) => member.file.path === path && contains(member, list));
      const passed = passedAt(change, call, await namesAt(change, call, family), isForwarding);
      if (typeof passed === "string") {
        change.doubt(path, start, passed);
        continue;
      }
      const items = [];
      for (const each of passed) {
        const written = each.old
          ? change.textOf(parsed, each.old)
          : await change.localized(path, each.text ?? "");
        items.push({ text: spelled(change, each, written, passed.length), was: each.old });
      }
      // The text may come out the same, as with `f(i++, i++)`, and the meaning not.
      const effect = lostEffect(
        list.items,
        passed,
        (item) => namesConstant(change, path, item) || namesOwnLocal(change, parsed, item, list),
      );
      if (effect) change.effects.push({ path, start, effect, was: file.visible.slice(start, list.end) });
      if (
        isSameCall(list, passed) ||
        !change.replace(
          parsed,
          list,
          relisted(source.text, source.facts.comments, list, items, file.indentUnit, false),
        )
      )
        continue;
      changed.push(call);
    }
  }
  return changed;
}

/** The new arguments of a call, or the reason why there can be none. */
export function passedAt(
  { rules, old, successors }: Change,
  { list, passesReceiver, leading = 0, isPartial }: Omit<FoundCall, "path" | "start">,
  names: readonly (string | undefined)[],
  isForwarding: boolean,
): Passed[] | string {
  const valueFor = ({ name, was, argument }: Successor): string | undefined => {
    const fallback = was === undefined ? undefined : old[was]?.defaultValue;
    if (isForwarding && was === undefined) return name;
    return (
      argument ??
      (fallback !== undefined && LITERAL.test(fallback)
        ? fallback
        : was !== undefined && old[was]?.isOptional && !fallback
          ? rules.absent
          : undefined)
    );
  };
  const items = list.items.slice(leading);
  // What is passed later goes on where these end, so they must leave no parameter open.
  const isOpen =
    isPartial &&
    (items.some(({ spreads }) => spreads) ||
      old.some(({ passed }) => passed === "rest" || passed === "keywordRest") ||
      items.length !== old.filter(takesArguments).length + Number(passesReceiver));
  if (isOpen) return AS_A_VALUE;
  const passed = rearranged(rules, old, successors, { names, items, passesReceiver, valueFor });
  const kept = list.items.slice(0, leading).map((each) => ({ old: each }));
  return typeof passed === "string" ? passed : [...kept, ...passed];
}

export function isSameCall({ items }: List<WrittenArgument>, passed: readonly Passed[]): boolean {
  return (
    passed.length === items.length &&
    passed.every((each, at) => each.old === items[at] && each.keyword === each.old?.keyword)
  );
}

/** A local variable that the other arguments do not name, and that no function which they call can assign to. */
function namesOwnLocal(
  { job: { view }, rules }: Change,
  { source: { text, path, facts } }: Parsed,
  item: WrittenArgument,
  { items }: List<WrittenArgument>,
): boolean {
  const name = /^(?:\w+\s*=\s*)?(\w+)$/.exec(slice(text, item))?.[1];
  const routine = facts.symbols.find((each) => isRoutineKind(each.kind) && contains(each, item));
  if (name === undefined || !routine || /^(?:this|self)$/.test(name)) return false;
  return (
    !view.references(path).some(({ start }) => start === item.end - name.length) &&
    !items.some((other) => other !== item && wordPattern(name).test(slice(text, other))) &&
    rules.sharesLocal?.(name).test(slice(text, routine)) !== true
  );
}

/** No other argument can change what it stands for. */
function namesConstant({ job: { view } }: Change, path: string, item: WrittenArgument): boolean {
  const file = view.outline(path);
  const last = view.references(path).findLast(({ start }) => item.start <= start && start < item.end);
  if (!file || !last || !/^(?:\w+\s*=\s*)?[\w$.]+$/.test(slice(view.source(path).text, item))) return false;
  if (last.start + last.name.length !== item.end) return false;
  const value = (view.resolver.deeperFor(file) ?? view.resolver).evaluate(last.term, file);
  // A library that cannot be read spells its constants in capitals.
  if (value.is !== "symbols") return /^[A-Z][A-Z\d_]+$/.test(last.name);
  return value.symbols.every(({ kind }) => kind === "constant" || kind === "function" || isTypeKind(kind));
}

/** An override may have its own names for the parameters, and its callers' keywords are those. */
async function namesAt(
  change: Change,
  { path, start, list }: FoundCall,
  family: ReadonlySet<IndexedSymbol>,
): Promise<(string | undefined)[]> {
  const { view } = change.job;
  const names = change.old.map(({ name }) => name);
  const link =
    change.rules.byKeyword && family.size > 1 && list.items.length > 0
      ? view.linksFrom(path).find((each) => each.start === start)
      : undefined;
  const callee = link && view.targetOf(link);
  if (!callee || !family.has(callee)) return names;
  const own = (await change.parsed(callee.file.path)).syntax.parametersOf(callee)[0]?.items ?? [];
  return names.map((name, at) =>
    own.some((each) => each.name === name) ||
    !own[at] ||
    !takesArguments(own[at]) ||
    !/^(?:either|position)$/.test(own[at].passed)
      ? name
      : own[at].name,
  );
}

/** An argument with the keyword and the brackets that it needs now. */
export function spelled(change: Change, { old, keyword }: Passed, written: string, count: number): string {
  if (old && keyword === old.keyword) return old.needsBrackets && count > 1 ? `(${written})` : written;
  const value =
    old?.keyword === undefined
      ? old?.needsBrackets
        ? `(${written})`
        : written
      : written.replace(/^[^=]*=\s*/, "");
  return keyword === undefined ? value : (change.rules.byKeyword?.(keyword, value) ?? value);
}
