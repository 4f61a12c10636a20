import type { Section } from "../../model/document.ts";

interface Open {
  readonly level: number;
  readonly section: { start: number; end: number; names: string[] };
  items: number;
}

/** Builds sections line by line, where each lasts until another begins at its own level or a lower one. */
export class Nesting {
  readonly sections: Section[] = [];
  readonly #open: Open[] = [];
  #items = 0;

  /** Without a name, it is the next item of a list. */
  begin(level: number, start: number, name?: string): void {
    this.endFrom(level);
    const outer = this.#open.at(-1);
    const own = name ?? String(outer ? outer.items++ : this.#items++);
    const section = { start, end: start, names: [...(outer?.section.names ?? []), own] };
    this.sections.push(section);
    this.#open.push({ level, section, items: 0 });
  }

  endFrom(level: number): void {
    while ((this.#open.at(-1)?.level ?? -Infinity) >= level) this.#open.pop();
  }

  /** All that is open takes in the text up to `end`. */
  extendTo(end: number): void {
    for (const { section } of this.#open) section.end = end;
  }
}

/** The lines that are not blank, without the white space at their ends. */
export function linesOf(text: string): { text: string; start: number; end: number }[] {
  return [...text.matchAll(/^.*\S/gm)].map(({ 0: line, index }) => ({
    text: line,
    start: index,
    end: index + line.length,
  }));
}

export function withoutQuotes(key: string): string {
  return key.replace(/^(["'])(.*)\1$/, "$2");
}
