// Where control can go from a symbol.
import { getOrCreate } from "../../base/collections.ts";
import { type Span, contains, slice } from "../../base/positions.ts";
import { escapeRegExp } from "../../base/text.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath, languageOfFile } from "../../languages/registry.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { Link } from "../../semantics/links.ts";
import { isMember, overridesOf, supertypesOf } from "./hierarchy.ts";

/** How much a step takes on trust. */
export const Doubt = { none: 0, dispatch: 1, name: 2 } as const;

export interface Step {
  readonly to: IndexedSymbol;
  /** Of the call. */
  readonly line: number;
  readonly doubt: number;
  /** Why it is only possible. */
  readonly via?: string;
}

export interface Exits {
  readonly steps: readonly Step[];
  /** Calls on unknown receivers, of a name that too many symbols have. */
  readonly unfollowed: readonly Link[];
}

const MAX_NAMESAKES = 5;

export class Steps {
  readonly #view: IndexView;
  readonly #isGoal: (symbol: IndexedSymbol) => boolean;
  readonly #files = new Map<string, { links: readonly Link[]; exits: Map<IndexedSymbol, Exits> }>();
  readonly #overrides = new Map<IndexedSymbol, IndexedSymbol[]>();
  readonly #namesakes = new Map<string, IndexedSymbol[]>();

  constructor(view: IndexView, isGoal: (symbol: IndexedSymbol) => boolean) {
    this.#view = view;
    this.#isGoal = isGoal;
  }

  /** The view is asked about this file again, and may know more by now. */
  forget(path: string): void {
    this.#files.delete(path);
  }

  from(symbol: IndexedSymbol): Exits {
    const { path } = symbol.file;
    const { links, exits } = getOrCreate(this.#files, path, () => ({
      links: this.#view.linksFrom(path),
      exits: new Map(),
    }));
    return getOrCreate(exits, symbol, () => {
      const within = (span: Span): Link[] =>
        links.filter(({ start }) => span.start <= start && start < span.end);
      // A type's members have exits of their own.
      const own = this.#along(symbol, isTypeKind(symbol.kind) ? [] : within(symbol));
      const doubted = (steps: readonly Step[], via: string): Step[] =>
        steps.map((step) => ({ ...step, doubt: Math.max(step.doubt, Doubt.dispatch), via: step.via ?? via }));
      const captured = this.#capturedBy(symbol).flatMap(({ name, span }) =>
        doubted(this.#along(symbol, within(span)).steps, `through ${name}`),
      );
      const implementations = hasFlag(symbol, "declaration")
        ? this.#overriding(symbol, symbol.startLine)
        : [];
      const steps = isRoutineKind(symbol.kind)
        ? own.steps
        : doubted(own.steps, `in the value of ${symbol.name}`);
      return { steps: [...steps, ...captured, ...implementations], unfollowed: own.unfollowed };
    });
  }

  #along(from: IndexedSymbol, links: readonly Link[]): Exits {
    const [steps, unfollowed]: [Step[], Link[]] = [[], []];
    const starts = new Set(links.map(({ start }) => start));
    for (const link of links) {
      const { line, isCall, kind, name } = link;
      const to = this.#view.targetOf(link);
      if (!to) {
        const named = isCall ? this.#named(link) : [];
        if (named.length > MAX_NAMESAKES) unfollowed.push(link);
        for (const each of named)
          if (named.length <= MAX_NAMESAKES || this.#isGoal(each))
            steps.push({ to: each, line, doubt: Doubt.name, via: "by its name alone" });
      } else if (
        isCall ||
        (kind === "read" && hasFlag(to, "getter")) ||
        (kind === "write" && hasFlag(to, "setter"))
      ) {
        const trust = link.isCertain
          ? { doubt: Doubt.none }
          : { doubt: Doubt.dispatch, via: link.isImplied ? "an HTTP request" : "one of several" };
        for (const each of [...this.#constructorsOf(to), to]) steps.push({ to: each, line, ...trust });
        // An override that calls its namesake calls its base's, and no sibling's.
        const overrides = this.#overriding(to, line);
        if (!overrides.some((step) => step.to === from)) steps.push(...overrides);
      } else if (kind === "read" && !isTypeKind(to.kind) && to.kind !== "namespace") {
        const isReceiver = starts.has(link.start + name.length + 1);
        if (isRoutineKind(to.kind) || !isReceiver)
          steps.push({ to, line, doubt: Doubt.dispatch, via: "used as a value" });
      }
    }
    return { steps, unfollowed };
  }

  #constructorsOf(type: IndexedSymbol): IndexedSymbol[] {
    if (!isTypeKind(type.kind)) return [];
    const declared = [type, ...supertypesOf(this.#view, type)].map((each) =>
      each.file.childrenOf(each).filter((member) => hasFlag(member, "constructor")),
    );
    return declared.find(({ length }) => length > 0) ?? [];
  }

  #overriding(member: IndexedSymbol, line: number): Step[] {
    if (member.kind !== "method" || hasFlag(member, "constructor")) return [];
    const overrides = getOrCreate(this.#overrides, member, () =>
      overridesOf(this.#view, member).map(({ symbol }) => symbol),
    );
    return overrides.map((to) => ({
      to,
      line,
      doubt: Doubt.dispatch,
      via: `overrides ${member.qualifiedName}`,
    }));
  }

  #named({ name, path }: Link): IndexedSymbol[] {
    const family = languageOfFile(this.#view.files.get(path))?.family;
    return getOrCreate(this.#namesakes, name, () =>
      this.#view
        .symbolsNamed(name)
        .filter((symbol) => symbol.kind !== "test" && (!isLocal(symbol) || isMember(symbol))),
    ).filter(
      (symbol) =>
        symbol.file.language.family === family &&
        (this.#isGoal(symbol) || isTestPath(path) || !isTestPath(symbol.file.path)),
    );
  }

  /**
   * For a local function: the assignments, in the function around it, to the variables that it calls or calls a
   * method of. The index has no edges for locals, so these are found in the text, and end where their indentation does.
   */
  #capturedBy(symbol: IndexedSymbol): { name: string; span: Span }[] {
    const outer = parentOf(symbol);
    if (!outer || !isRoutineKind(outer.kind)) return [];
    const { text } = this.#view.source(symbol.file.path);
    const names = new Set(slice(text, symbol).match(/(?<![\w$.])[\w$]+(?=(?:\.[\w$]+)?\()/g));
    return [...names].flatMap((name) => {
      const assignment = new RegExp(
        String.raw`^([ \t]+)(?:\w+ )?${escapeRegExp(name)} *:?=(?!=).*(?:\r?\n\1[ \t].*)*`,
        "m",
      ).exec(slice(text, outer));
      const start = outer.start + (assignment?.index ?? 0);
      const span = { start, end: start + (assignment?.[0].length ?? 0) };
      return assignment &&
        !contains(symbol, span) &&
        outer.file.named(name).every(({ kind }) => !isRoutineKind(kind))
        ? { name, span }
        : [];
    });
  }
}
