import { groupBy, uniqueBy } from "../../base/collections.ts";
import { contains, slice } from "../../base/positions.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { WrittenArgument } from "../../model/parameters.ts";
import type { FoundCall } from "./callers.ts";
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
  const { old, successors, rules } = change;
  if (isCompatible(old, successors) && successors.every(({ argument }) => argument === undefined)) return [];
  const changed: FoundCall[] = [];
  for (const [path, inFile] of groupBy(calls, (call) => call.path)) {
    const parsed = await change.parsed(path);
    const { source, file } = parsed;
    // Inner calls first, so that an outer one carries their new text along.
    for (const call of uniqueBy(inFile, ({ list }) => list.start).sort(
      (a, b) => b.list.start - a.list.start,
    )) {
      const { list, start, passesReceiver } = call;
      const isForwarding =
        /\bsuper\b(?:\([^()]*\))?\.$/.test(source.text.slice(Math.max(0, start - 80), start)) &&
        [...family].some((member) => member.file.path === path && contains(member, list));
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
      const names = await namesAt(change, call, family);
      const passed = rearranged(rules, old, successors, {
        names,
        items: list.items,
        passesReceiver,
        valueFor,
      });
      if (typeof passed === "string") {
        change.doubt(path, start, passed);
        continue;
      }
      const items = [];
      for (const each of passed)
        items.push({ text: await textOf(change, parsed, each, passed.length), was: each.old });
      // The text may come out the same, as with `f(i++, i++)`, and the meaning not.
      const effect = lostEffect(list.items, passed, (item) => namesConstant(change, path, item));
      if (effect) change.effects.push({ path, start, effect, was: file.visible.slice(start, list.end) });
      const isSame =
        passed.length === list.items.length &&
        passed.every((each, at) => each.old === list.items[at] && each.keyword === each.old?.keyword);
      if (
        isSame ||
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

async function textOf(
  change: Change,
  parsed: Parsed,
  { old, text = "", keyword }: Passed,
  count: number,
): Promise<string> {
  const written = old ? change.textOf(parsed, old) : await change.localized(parsed.file.path, text);
  if (old && keyword === old.keyword) return old.needsBrackets && count > 1 ? `(${written})` : written;
  const value =
    old?.keyword === undefined
      ? old?.needsBrackets
        ? `(${written})`
        : written
      : written.replace(/^[^=]*=\s*/, "");
  return keyword === undefined ? value : (change.rules.byKeyword?.(keyword, value) ?? value);
}
