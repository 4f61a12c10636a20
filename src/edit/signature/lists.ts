import { type Span, slice } from "../../base/positions.ts";
import type { List } from "../../model/parameters.ts";
import { indentAt } from "../../syntax/editing/text-edits.ts";

/** An item of a new list. `was` is the old item whose comments it keeps. */
export interface Item {
  readonly text: string;
  readonly was?: Span | undefined;
}

/** A list with other items, in its own layout: on one line, or with its breaks where they were. */
export function relisted(
  text: string,
  comments: readonly Span[],
  list: List<Span>,
  items: readonly Item[],
  unit: string,
  needsLastComma: boolean,
): string {
  const old = list.items;
  const isBracketed = text[list.start] === "(" && list.start < (old[0]?.start ?? list.end);
  const inner = isBracketed ? { start: list.start + 1, end: list.end - 1 } : list;
  const gaps = [...old, { start: inner.end, end: inner.end }].map(({ start }, index) => ({
    start: old[index - 1]?.end ?? inner.start,
    end: start,
  }));
  const remarks = comments.filter((comment) =>
    gaps.some((gap) => gap.start <= comment.start && comment.end <= gap.end),
  );
  if (remarks.length === 0) {
    if (items.length === 0) return "()";
    const [lead = "", ...between] = gaps.map((gap) => slice(text, gap));
    const tail = old.length > 0 ? (between.pop() ?? "") : "";
    const usual = between.at(-1) ?? (lead.includes("\n") ? `,${lead}` : ", ");
    return `(${old.length > 0 ? lead : ""}${items.map((item, index) => (index > 0 ? (between[index - 1] ?? usual) : "") + item.text).join("")}${tail})`;
  }
  // A comment belongs to the item that it follows on the same line, unless a comma parts it from one that comes there.
  const ownerOf = (remark: Span): Span | undefined => {
    const [previous, next] = [
      old.findLast(({ end }) => end <= remark.start),
      old.find(({ start }) => start >= remark.end),
    ];
    const gap = text.slice(previous?.end ?? 0, remark.start);
    const leadsNext = next && gap.includes(",") && !text.slice(remark.start, next.start).includes("\n");
    return previous && !gap.includes("\n") && !leadsNext ? previous : next;
  };
  const around = (item: Span | undefined, isBefore: boolean): string[] =>
    remarks
      .filter((each) => item && ownerOf(each) === item && each.start < item.start === isBefore)
      .map((each) => slice(text, each));
  const ownerless = remarks.filter((each) => !ownerOf(each)).map((each) => slice(text, each));
  if (!gaps.some((gap) => slice(text, gap).includes("\n")))
    return `(${[items.map((item) => [...around(item.was, true), item.text, ...around(item.was, false)].join(" ")).join(", "), ...ownerless].join(" ").trim()})`;
  const outer = indentAt(text, list.start);
  const indent =
    [...old, ...remarks].map(({ start }) => indentAt(text, start)).find((each) => each !== outer) ??
    outer + unit;
  const hasLastComma = text[old.at(-1)?.end ?? -1] === "," || needsLastComma;
  const lines = items.flatMap((item, index) => [
    ...around(item.was, true),
    [item.text + (index < items.length - 1 || hasLastComma ? "," : ""), ...around(item.was, false)].join(" "),
  ]);
  return `(\n${[...lines, ...ownerless].map((line) => `${indent}${line}\n`).join("")}${outer})`;
}
