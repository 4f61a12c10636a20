// The new list in each definition: as the caller wrote it where that fits, and otherwise in the definition's own words.
import { PleatError } from "../../base/errors.ts";
import { type Span, contains, slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { hasFlag } from "../../model/facts.ts";
import { type IndexedSymbol, addressOf } from "../../model/outline.ts";
import type { List, WrittenParameter } from "../../model/parameters.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { indentAt } from "../../syntax/editing/text-edits.ts";
import type { FileChange } from "../file-change.ts";
import { isQualified } from "../move/names.ts";
import type { Change, Parsed } from "./change.ts";
import { type Item, relisted } from "./lists.ts";
import { type Successor, isCompatible, takesArguments } from "./mapping.ts";

export async function redefine(change: Change, member: IndexedSymbol): Promise<void> {
  const { path } = member.file;
  const { old, successors, rules, symbol } = change;
  const parsed = await change.parsed(path);
  const { source, file } = parsed;
  const [list, overload] = parsed.syntax.parametersOf(member);
  const places = list && !overload ? placesIn(old, list.items) : undefined;
  if (!list || !places) {
    const takesAll = list?.items
      .filter(takesArguments)
      .every(({ passed }) => passed === "rest" || passed === "keywordRest");
    if (!takesAll && !isCompatible(old, successors))
      change.doubt(path, member.nameStart, "its parameters must agree, and are not laid out alike");
    return;
  }
  const items: Item[] = [];
  for (const each of successors) {
    const own = each.was === undefined ? undefined : places[each.was];
    if (each.passed === "receiver" && member !== symbol)
      items.push(
        ...list.items.filter(({ passed }) => passed === "receiver").map((was) => ({ text: was.text, was })),
      );
    else items.push({ text: await textOf(change, member, list, each, own), was: own });
  }
  // Where a definition may leave out parameters that it has no use for, it goes on doing so.
  const isPartial = member !== symbol && old.some((each, at) => takesArguments(each) && !places[at]);
  while (isPartial && rules.absent !== undefined && items.length > 0 && !items.at(-1)?.was) items.pop();
  const extras = list.items.filter((each) => !places.includes(each) && each.passed !== "receiver");
  const keywordRest = items.findIndex(({ was }) =>
    list.items.some((each) => each === was && each.passed === "keywordRest"),
  );
  items.splice(
    keywordRest < 0 ? items.length : keywordRest,
    0,
    ...extras.map((was) => ({ text: change.textOf(parsed, was), was })),
  );

  const isAsGiven =
    items.length === successors.length && items.every(({ text }, at) => text === successors[at]?.text);
  const hasOwnLayout =
    (slice(source.text, list).includes("\n") && !change.value.includes("\n")) ||
    source.facts.comments.some((each) => contains(list, each));
  const indent = indentAt(source.text, member.nameStart);
  const hasComma = rules.passesReceiver === true && !rules.byKeyword;
  const text =
    isAsGiven && !hasOwnLayout
      ? asGiven(change.value, indent, file.indentUnit, hasComma)
      : relisted(source.text, source.facts.comments, list, items, file.indentUnit, hasComma);
  change.replace(parsed, list, text);
  requireNoTwin(member, items);
  for (const { name } of list.items.filter((each) => !items.some(({ was }) => was === each))) {
    const doc = member.doc && name && rules.docOf ? member.doc : undefined;
    const lines =
      doc && name ? slice(file.visible, doc).matchAll(new RegExp(rules.docOf?.(name) ?? "", "gm")) : [];
    for (const { 0: line, index } of lines)
      change.replace(
        parsed,
        { start: (doc?.start ?? 0) + index, end: (doc?.start ?? 0) + index + line.length },
        "",
      );
  }
  for (const { name, was } of successors) {
    const isOwn = list.items.some((each) => each.name === name);
    const [use] =
      name !== undefined && name !== "_" && was === undefined && !isOwn && member.body
        ? bareUses(parsed, member.body, name)
        : [];
    const isUnbound =
      source.facts.references.some(({ start, term }) => start === use && term.op === "global") &&
      !change.job.view.linksFrom(path).some(({ start, target }) => start === use && target);
    if (use !== undefined && !isUnbound)
      change.doubt(
        path,
        use,
        "the body has this name already, and the new parameter hides it or clashes with it",
      );
  }
}

/** A definition's own parameter for each of the old list's. Undefined where the two lists cannot be laid side by side. */
function placesIn(
  old: readonly WrittenParameter[],
  own: readonly WrittenParameter[],
): (WrittenParameter | undefined)[] | undefined {
  const kindOf = ({ passed, name, text }: WrittenParameter): string =>
    passed === "either" ? "position" : passed === "keyword" ? `${name}` : passed === "mark" ? text : passed;
  const free = [...own];
  const places = old.map((each) => {
    const at = free.findIndex((other) => kindOf(other) === kindOf(each));
    return at < 0 ? undefined : free.splice(at, 1)[0];
  });
  const isSwallowed =
    old.some((each, at) => takesArguments(each) && !places[at]) &&
    own.some(({ passed }) => passed === "rest" || passed === "keywordRest");
  return isSwallowed ? undefined : places;
}

async function textOf(
  change: Change,
  member: IndexedSymbol,
  list: List<WrittenParameter>,
  wanted: Successor,
  own: WrittenParameter | undefined,
): Promise<string> {
  const { path } = member.file;
  const { rules, old, symbol } = change;
  const before = wanted.was === undefined ? undefined : old[wanted.was];
  const compact = (text: string | undefined): string | undefined => text?.replace(/\s+/g, "");
  if (member === symbol)
    return own && compact(own.text) === compact(wanted.text)
      ? wanted.text
      : change.localized(path, wanted.text);
  if (own && compact(before?.text) === compact(wanted.text)) return own.text;
  const name = own?.name ?? wanted.name;
  const renamed =
    wanted.name === undefined || name === undefined
      ? wanted.text
      : wanted.text.replace(new RegExp(wordPattern(wanted.name).source, "u"), () => name);
  const adapted =
    rules.adapt?.({ ...wanted, name: wanted.name && name, text: renamed }, member, list.items, path) ??
    renamed;
  return change.localized(path, adapted);
}

/** A value of several lines gets a line for each, one level in. */
function asGiven(value: string, indent: string, unit: string, needsLastComma: boolean): string {
  if (!value.includes("\n")) return `(${value.trim()})`;
  const lines = value.trim().split("\n");
  const depth = Math.min(
    ...lines
      .slice(1)
      .filter((line) => line.trim() !== "")
      .map((line) => line.search(/\S/)),
  );
  const body = lines
    .map((line, at) => (indent + unit + (at === 0 ? line : line.slice(depth))).trimEnd())
    .join("\n");
  return `(\n${body}${needsLastComma && !/,\s*(?:\/\/.*)?$/.test(body) ? "," : ""}\n${indent})`;
}

/** Overloads are told apart by their types alone. */
function requireNoTwin(member: IndexedSymbol, items: readonly Item[]): void {
  if (member.file.language.modules.namesakes !== "overloads") return;
  const erased = (list: readonly string[]): string =>
    list.map((text) => text.replace(/@\S+\s|\bfinal\s|<.*>|\s+[\w$]+$|\s/gs, "")).join();
  const twin = member.file.named(member.name).find((other) => {
    const written = /\((.*)\)/s.exec(other.signature.replace(/<[^()]*?>(?=[\s.[])/g, ""))?.[1];
    return (
      other !== member &&
      other.parent === member.parent &&
      written !== undefined &&
      erased(written.split(",").filter(Boolean)) === erased(items.map(({ text }) => text))
    );
  });
  if (twin) throw new PleatError("INVALID_INPUT", `${addressOf(twin)} has these parameter types already.`);
}

function bareUses(
  { file, source }: Pick<Parsed, "source"> & { file: Pick<Parsed["file"], "editor" | "path"> },
  body: Span,
  name: string,
): number[] {
  const found = [...slice(source.text, body).matchAll(wordPattern(name))].map(
    ({ index }) => body.start + index,
  );
  const literals = found.length > 0 ? (file.editor?.literalSpans(source.text, file.path) ?? []) : [];
  // A string may have expressions in it.
  const isText = (span: Span, start: number): boolean =>
    contains(span, { start, end: start + 1 }) && !/\{[^}]*$/.test(source.text.slice(span.start, start));
  return found.filter(
    (start) =>
      !isQualified(source, start) &&
      !source.facts.comments.some((span) => contains(span, { start, end: start + 1 })) &&
      !literals.some((span) => isText(span, start)),
  );
}

/** Where a body still uses a parameter that is gone, once the rest of the change set has had its say. */
export async function removedButUsed(
  change: Change,
  family: ReadonlySet<IndexedSymbol>,
  changes: readonly FileChange[],
): Promise<Doubt[]> {
  const doubts: Doubt[] = [];
  for (const member of family) {
    const { path } = member.file;
    const parsed = await change.parsed(path);
    const [list] = parsed.syntax.parametersOf(member);
    const places = list && placesIn(change.old, list.items);
    const removed = places?.filter((_, at) => !change.successors.some(({ was }) => was === at)) ?? [];
    const { map } = changes.find((each) => each.path === path) ?? {};
    for (const own of hasFlag(member, "declaration") || !member.body ? [] : removed) {
      const names =
        own?.name === undefined ? (own?.text.split(/[}\]]\s*:/)[0]?.match(/[\w$]+/g) ?? []) : [own.name];
      for (const start of names.flatMap((name) =>
        name === "_" || (!/^[{[]/.test(own?.text ?? "") && own?.name === undefined)
          ? []
          : bareUses(parsed, member.body as Span, name),
      )) {
        const edit = map?.edits.find((each) => each.start <= start && start < each.end);
        if (!edit || names.some((name) => wordPattern(name).test(edit.text)))
          doubts.push({ path, start, kind: "code", reason: "it uses a parameter that is gone" });
      }
    }
  }
  return doubts;
}
