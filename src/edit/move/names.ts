// How a file spells the names that it takes from outside its functions.
import { type Span, contains, slice } from "../../base/positions.ts";
import type { EditSource } from "../../model/editor.ts";
import type { FileFacts, ReferenceFact } from "../../model/facts.ts";
import type { MoveRules, WrittenImport } from "../../model/moving.ts";
import type { Term } from "../../model/terms.ts";

/** One use of what an import binds. Its range is the import's `local`. */
export interface BindingUse<Entry> extends Span {
  readonly entry: Entry;
  readonly isInComment?: boolean;
}

const QUALIFIER =
  /(?:(?<![.)\]\p{ID_Continue}$]|\.\s+)|(?<=\.\.\.))([\p{ID_Start}_$][\p{ID_Continue}$]*(?:\.[\p{ID_Continue}$]+)*)\s*(?:\.|::)\s*$/u;
const LOOK_BACK = 300;

/** Whether a dot stands before the name, other than the last of three. */
export function isQualified(
  { text, facts }: { text: string; facts: Pick<FileFacts, "comments"> },
  start: number,
): boolean {
  const dot = /(?:(?<!\.)\.|::)\s*$/.exec(text.slice(Math.max(0, start - LOOK_BACK), start));
  const at = start - (dot?.[0].length ?? 0);
  // A comment on the line above may end in one, and a slice may begin with two colons.
  const isPunctuation =
    text.slice(at - 1, at + 2) === "[::" ||
    facts.comments.some((each) => each.start <= at && at < each.end && each.end <= start);
  return dot !== null && !isPunctuation;
}

/** The `a.b` before the `c` of `a.b.c`, where that is made of names alone. */
export function qualifierOf(text: string, start: number): Span | undefined {
  const from = Math.max(0, start - LOOK_BACK);
  const match = QUALIFIER.exec(
    text.slice(from, start).replace(/^[^]*\n(?=.*[\w$]\s*(?:\.|::)\s*$)/, (head) => " ".repeat(head.length)),
  );
  return match ? { start: from + match.index, end: from + match.index + (match[1]?.length ?? 0) } : undefined;
}

/** The member that a term names, under whatever the language wraps it in. */
export function memberIn(term: Term): Extract<Term, { op: "member" }> | undefined {
  if (term.op === "member") return term;
  return term.op === "first" && term.items[0] ? memberIn(term.items[0]) : undefined;
}

/** The references that stand in code as they are named, once each, outside imports. */
export function writtenReferences(source: EditSource, entries: readonly WrittenImport[]): ReferenceFact[] {
  const statements = entries.filter(({ role }) => role === "binds" || role === "passesOn");
  return source.facts.references.filter(
    ({ name, start }) =>
      name !== "" &&
      source.text.startsWith(name, start) &&
      !statements.some(({ statement }) => statement.start <= start && start < statement.end),
  );
}

export function bindingUses<Entry extends WrittenImport>(
  rules: MoveRules,
  source: EditSource,
  entries: readonly Entry[],
): BindingUse<Entry>[] {
  const { text, facts } = source;
  const bound = entries.filter(({ role, local }) => role === "binds" && local !== undefined);
  const uses = new Map<number, BindingUse<Entry>>();
  const add = (
    start: number,
    word: string,
    mayBe: (entry: Entry) => boolean,
    isInComment?: boolean,
  ): void => {
    const around = facts.symbols.filter((symbol) => symbol.start <= start && start < symbol.end);
    const isSpelled = (entry: Entry): boolean =>
      /^(?![\w$])/.test(text.slice(start + (entry.local?.length ?? 0))) &&
      text.startsWith(entry.local ?? "", start);
    // One inside the same function hides the file's; of `a` and `a.b`, the longer is meant.
    const fit = (entry: Entry): number => {
      const holder = facts.symbols.findLast((symbol) => symbol.body && contains(symbol.body, entry));
      if (holder && !around.includes(holder)) return -1;
      return (holder ? 1e6 : 0) + (isSpelled(entry) ? (entry.local?.length ?? 0) : 0);
    };
    const [entry] = bound
      .filter((each) => each.local?.split(".")[0] === word && mayBe(each) && fit(each) >= 0)
      .sort((a, b) => fit(b) - fit(a));
    const end = start + (entry && isSpelled(entry) ? (entry.local ?? word) : word).length;
    if (entry) uses.set(start, { start, end, entry, isInComment });
  };
  for (const { name, start, term } of writtenReferences(source, entries)) {
    const member = memberIn(term);
    if (isQualified(source, start)) {
      const qualifier = member && ["import", "global"].includes(member.of.op) && qualifierOf(text, start);
      if (qualifier) add(qualifier.start, slice(text, qualifier).split(".")[0] ?? "", () => true);
    } else if (!rules.packages?.isQualified && !["keyword", "property"].includes(term.op))
      add(
        start,
        name,
        (entry) =>
          term.op !== "member" ||
          entry.rest !== undefined ||
          (entry.form !== undefined && rules.packages !== undefined),
      );
  }
  for (const comment of facts.comments) {
    const written = slice(text, comment);
    for (const name of rules.namesInComment?.(written) ?? [])
      add(
        comment.start + written.search(new RegExp(`(?<![\\w.])${name.replaceAll("$", "\\$")}(?!\\w)`)),
        name,
        () => true,
        true,
      );
  }
  return [...uses.values()];
}
