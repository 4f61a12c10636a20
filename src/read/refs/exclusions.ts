// Why a name that the resolver left open still cannot mean a symbol.
import { getOrCreate } from "../../base/collections.ts";
import { slice } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import { accepts } from "../../semantics/signatures.ts";
import { type Value, alternativesOf, builtinNameOf, symbolsValue } from "../../semantics/values.ts";
import { containerOf, isMember, subtypesOf } from "./hierarchy.ts";
import type { Occurrence } from "./occurrences.ts";
import { wholeUsesOf } from "./whole-modules.ts";

/** It remembers what it learns, so it serves one query. */
export class Exclusions {
  readonly #view: IndexView;
  readonly #rules: NamingRules;
  readonly #isPlain = new Map<IndexedSymbol, boolean>();
  readonly #mayBeMember = new Map<IndexedSymbol, boolean>();

  constructor(view: IndexView, rules: NamingRules) {
    this.#view = view;
    this.#rules = rules;
  }

  rulesOut(symbol: IndexedSymbol, place: Occurrence): boolean {
    const { role, references, file } = place;
    if (place.isData && this.#isPlainAttribute(symbol)) return true;
    if (role !== "comment" && this.#isSealedOff(symbol, place)) return true;
    if (role === undefined || role === "comment" || role === "string") return false;
    const isCall = references.some(({ kind }) => kind === "call");
    return (
      this.#rules.cannotMean?.(symbol, role, isCall) === true ||
      this.#rules.isHiddenFrom?.(symbol, file) === true ||
      (isCall && (this.#holdsData(symbol) || this.#takesOtherArguments(symbol, place))) ||
      this.#isOnBuiltIn(symbol, place) ||
      this.#isOnUnrelatedSelf(symbol, place) ||
      (role === "member" &&
        references.some(({ term }) => term.op === "member") &&
        !this.#mayFollowDot(symbol, place))
    );
  }

  /** What a module keeps to itself. One that imports the module may yet reach inside, as a component's test does. */
  #isSealedOff(symbol: IndexedSymbol, { path }: Occurrence): boolean {
    const home = symbol.file.path;
    return (
      path !== home &&
      symbol.parent < 0 &&
      !isMember(symbol) &&
      !hasFlag(symbol, "exported") &&
      this.#rules.modules?.isClosed(this.#view.source(home).text) === true &&
      !this.#view.importsOf(path).includes(home)
    );
  }

  /** Only code that names it after a dot sets or reads it: no library and no code of its class does so by data. */
  #isPlainAttribute(symbol: IndexedSymbol): boolean {
    return getOrCreate(this.#isPlain, symbol, () => {
      const view = this.#view;
      const type = hasFlag(symbol, "implicit") ? containerOf(view, symbol) : undefined;
      if (!type) return false;
      return [type, ...subtypesOf(view, type).map((each) => each.symbol)]
        .flatMap((each) => view.resolver.members.lineage({ is: "instance", types: [each] }))
        .every(
          ({ value }) =>
            value.is === "instance" &&
            value.types.every(
              (each) =>
                this.#rules.mapsMembers?.test(slice(view.source(each.file.path).text, each)) === false,
            ),
        );
    });
  }

  /** In a class that shares no subclass with the symbol's, `self` has it from a library, if at all. */
  #isOnUnrelatedSelf(
    symbol: IndexedSymbol,
    { file, path, start, references: [reference] }: Occurrence,
  ): boolean {
    const view = this.#view;
    const owner = containerOf(view, symbol);
    const isOnSelf = /(?<![\w.])(?:self|this)\.$/.test(
      view.source(path).text.slice(Math.max(0, start - 6), start),
    );
    if (owner?.kind !== "class" || reference?.term.op !== "member" || !isOnSelf) return false;
    const self = view.resolver.valueOf(reference.term.of, file);
    const [type] = self.is === "instance" ? self.types : [];
    if (self.is !== "instance" || type?.kind !== "class") return false;
    const lineage = view.resolver.members.lineage(self).map(({ value }) => value.is);
    if (!lineage.includes("foreign") || !lineage.every((is) => is === "instance" || is === "foreign"))
      return false;
    const below = (each: IndexedSymbol): IndexedSymbol[] => [
      each,
      ...subtypesOf(view, each).map((heir) => heir.symbol),
    ];
    const ours = new Set(below(owner));
    return !below(type).some((each) => ours.has(each));
  }

  #holdsData(symbol: IndexedSymbol): boolean {
    const { dataTypes } = this.#rules;
    if (!dataTypes || symbol.kind !== "field") return false;
    const resolver = this.#view.resolver.deeperFor(symbol.file) ?? this.#view.resolver;
    const isData = (value: Value, depth: number): boolean => {
      if (value.is === "builtin") return dataTypes.test(value.name);
      if (value.is !== "instance") return value.is === "collection" || value.is === "tuple";
      return value.types.every(({ kind, name, holds, file }) =>
        kind === "type" && holds
          ? depth < 3 && isData(resolver.unaliased(resolver.valueOf(holds, file)), depth + 1)
          : kind === "struct" ||
            kind === "enum" ||
            dataTypes.test(name) ||
            (kind === "interface" && !this.#rules.isStructural),
      );
    };
    const held = alternativesOf(resolver.unaliased(resolver.read(symbolsValue([symbol]))));
    return (
      held.some(({ is }) => is !== "nothing") &&
      held.every((each) => each.is === "nothing" || isData(each, 0))
    );
  }

  #takesOtherArguments(symbol: IndexedSymbol, { path, start, references }: Occurrence): boolean {
    const passed = references[0]?.arguments;
    const { kind, parameterLists, receiver } = symbol;
    if (!this.#rules.isNominal || !passed || !parameterLists || !isRoutineKind(kind)) return false;
    // An extension, or a method that is named through its type, may be given its receiver too.
    const mayGetReceiver = receiver !== undefined || this.#view.source(path).text[start - 1] === ":";
    const counts = mayGetReceiver ? [0, 1, -1] : [0];
    return !counts.some((more) =>
      parameterLists.some((list) => accepts(list, { ...passed, positional: passed.positional + more })),
    );
  }

  /** An extension or a trait can give a built-in value more members. A type of the project's cannot. */
  #isOnBuiltIn(symbol: IndexedSymbol, { file, references: [reference] }: Occurrence): boolean {
    const view = this.#view;
    if (!this.#rules.isNominal || reference?.term.op !== "member" || symbol.receiver) return false;
    const type = containerOf(view, symbol);
    if (!type || type.kind === "interface" || type.kind === "type") return false;
    const resolver = view.resolver.deeperFor(file) ?? view.resolver;
    return alternativesOf(resolver.unaliased(resolver.valueOf(reference.term.of, file))).every((value) => {
      const name = builtinNameOf(value.is === "intersection" ? (value.items[0] ?? value) : value);
      return (
        name !== undefined &&
        view.symbolsNamed(name).every(({ kind }) => kind === "type" || !isTypeKind(kind))
      );
    });
  }

  /** A module's own name is a member only of that module, so the module must have become a value somewhere. */
  #mayFollowDot(symbol: IndexedSymbol, { path }: Occurrence): boolean {
    const view = this.#view;
    const { modules } = this.#rules;
    if (!modules || symbol.parent >= 0 || isMember(symbol)) return true;
    const mayBeMember = getOrCreate(this.#mayBeMember, symbol, () => {
      if (!modules.isClosed(view.source(symbol.file.path).text)) return true;
      if (!hasFlag(symbol, "exported")) return false;
      // What no code imports by name may be loaded by a path that is computed.
      const isImported = view
        .linksTo(symbol)
        .some((link) => link.kind === "import" && !symbol.file.language.isTestFile(link.path));
      return !isImported || wholeUsesOf(view, symbol).length > 0;
    });
    return mayBeMember || (hasFlag(symbol, "exported") && modules.unfollowed.test(view.source(path).text));
  }
}
