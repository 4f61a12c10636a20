import { getOrCreate } from "../../base/collections.ts";
import { type Span, partitionPoint } from "../../base/positions.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type Space, type SymbolDraft, declared } from "../../syntax/drafts.ts";
import { CONSTRUCTOR } from "../../syntax/walker/calls.ts";
import type { Fallback, Region } from "../../syntax/walker/region.ts";
import type { Use } from "../../syntax/walker/rule.ts";
import { qualifiedNameOf } from "../../syntax/walker/symbols.ts";
import { firstOf, globalName, memberUnlessDoubted } from "../../syntax/walker/terms.ts";
import { Walk } from "../../syntax/walker/walk.ts";
import { Linkage, isDoubt, methodKey, sharedMemberKey } from "./linkage.ts";
import { isHeader } from "./paths.ts";
import type { CSyntax } from "./syntax/parse.ts";

/** The key of a struct, union or enum, whose tags C keeps apart from other names. */
export const tagKey = (name: string): string => `struct ${name}`;

/** Exported for a name that a call might reach unqualified, through its arguments or a header's `using`. */
export const anywhereKey = (name: string): string => `any ${name}`;

/** All C and C++ files share one scope. A name in a namespace is exported in full, as `a::b::name`. */
export class CWalk extends Walk {
  readonly syntax = this.file as CSyntax;
  macros: SymbolDraft[] = [];
  readonly linkage = new Linkage(this);
  /** The named namespaces around this place, each followed by `::`. */
  prefix = "";
  isInUnnamedNamespace = false;
  /** Whether the members that are declared now are private. */
  isPrivate = false;
  /** All but the macros. */
  readonly symbols: SymbolDraft[] = [];
  readonly templateRegions = new Set<Region>();
  /** By their prefix. A namespace that is opened again sees what it declared before. */
  readonly namespaceRegions = new Map<string, Region>();
  readonly #members = new Map<SymbolDraft, Map<string, SymbolDraft[]>>();

  /** The index of the first token at or after an offset. */
  tokenIndexAt(offset: number): number {
    return partitionPoint(this.syntax.code, (token) => token.start < offset);
  }

  /** A template's parameters have a region of their own, which what it declares outlives. */
  get declaringScope(): Region {
    let region = this.scope;
    while (region.outer && this.templateRegions.has(region)) region = region.outer;
    return region;
  }

  /** The type whose body this is. */
  get ownType(): SymbolDraft | undefined {
    return this.declaringScope.self && this.enclosing;
  }

  /** Makes a symbol of a file or a namespace known to the others, unless it is internal to a source file. */
  export(key: string, symbol: SymbolDraft, isInternal = false): boolean {
    if ((isInternal || this.isInUnnamedNamespace) && !isHeader(this.path)) return false;
    this.facts.addExport(this.prefix + key, declared(symbol));
    if (!hasFlag(symbol, "declaration")) this.linkage.addDefinition(this.prefix + key);
    if (this.prefix) this.facts.addExport(anywhereKey(symbol.name), UNKNOWN);
    return true;
  }

  /** Gives how many members of its name the type now has. */
  addMember(type: SymbolDraft, symbol: SymbolDraft): number {
    this.linkage.addMember(qualifiedNameOf(type), symbol.name);
    const members = getOrCreate(this.#members, type, () => new Map<string, SymbolDraft[]>());
    return getOrCreate(members, symbol.name, () => []).push(symbol);
  }

  /** Lets the region's names be the members of a class or a namespace. */
  inherit(of: Draft, ownName: string): void {
    this.scope.fallbacks.unshift(
      ({ name, space }) => (space === "type" ? undefined : this.linkage.doubtAbout(methodKey(name))),
      ({ name }) => (name === ownName ? undefined : (this.#memberInFile(of, name) ?? sharedMember(of, name))),
    );
  }

  /** Finds the names that are exported with this prefix. */
  exportedUnder(prefix: string): Fallback[] {
    return [({ name }) => this.linkage.doubtAbout(prefix + name), ({ name }) => globalName(prefix + name)];
  }

  /** `path` is what a qualified name has before this part, as in `a::b::`. */
  useQualified(of: Draft, node: Span, use: Use, path: string): Draft {
    const name = this.textOf(node);
    const keys = this.syntax.isPlainC || use.kind === "type" ? [] : [methodKey(name)];
    if (path)
      for (const { index } of `::${this.prefix}`.matchAll(/::/g))
        keys.push(this.prefix.slice(0, index) + path + name);
    return this.later(() => {
      const doubts = keys.map((key) => this.linkage.doubtAbout(key));
      const term = this.#memberInFile(of, name) ?? firstOf([...doubts, sharedMember(of, name)]);
      this.refer(node, term, use);
      return term;
    });
  }

  /** The member, where this file alone settles it. Ask only once the whole file has been visited. */
  #memberInFile(of: Draft, name: string): Draft | undefined {
    const type = typeInFile(of, this.#members);
    const [own, ...more] = (type && this.#members.get(type)?.get(name)) ?? [];
    return own && more.length === 0 && !hasFlag(own, "declaration") ? declared(own) : undefined;
  }

  /** Nearly every class has several constructors. */
  override mayBeNamesake(term: Draft): boolean {
    return term.op === "member" && term.name === CONSTRUCTOR;
  }

  unbound(name: string, space: Space): Draft {
    const keys = this.syntax.isPlainC || space !== "type" ? [name] : [name, tagKey(name)];
    const found = keys.flatMap((key) => [this.linkage.doubtAbout(key), globalName(key)]);
    return firstOf(this.syntax.isPlainC ? found : [...found, globalName(anywhereKey(name))]);
  }
}

function sharedMember(of: Draft, name: string): Draft {
  return memberUnlessDoubted(of, name, sharedMemberKey(name));
}

const MAX_STEPS = 24;

/** The type of a value, where this file shows all of the way to it. An unnamed type is its variable. */
function typeInFile(value: Draft, withMembers: ReadonlyMap<SymbolDraft, unknown>): SymbolDraft | undefined {
  let term: Draft | undefined = value;
  let indexings = 0;
  for (let steps = 0; term && indexings >= 0 && steps < MAX_STEPS; steps++) {
    if (term.op === "declared") {
      const symbol: SymbolDraft = term.symbol;
      if (withMembers.has(symbol) && indexings === 0) return symbol;
      if (isTypeKind(symbol.kind) && symbol.kind !== "type") return undefined;
      term = symbol.holds ?? symbol.returns;
    } else if (term.op === "union") term = term.items.length === 1 ? term.items[0] : undefined;
    else if (term.op === "first") term = term.items.find((item) => item.op !== "global" && !isDoubt(item));
    else {
      if (term.op === "element" || term.op === "iterated") indexings++;
      else if (term.op === "collection" && !term.key) indexings--;
      else if (term.op !== "instance" && term.op !== "call" && term.op !== "awaited") return undefined;
      term = term.of;
    }
  }
  return undefined;
}
