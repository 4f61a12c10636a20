import type { Span } from "../../base/positions.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Region } from "../../syntax/walker/region.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import { Walk } from "../../syntax/walker/walk.ts";

/** One `class` or `module` statement. */
export interface Opening {
  readonly symbol: SymbolDraft;
  /** Its full name, `A::B`, under which it is exported. */
  readonly key: string;
  readonly outer: Opening | undefined;
  /** The methods and instance variables that it declares, under their `memberKey`. */
  readonly members: Map<string, SymbolDraft>;
  /** What `private` or `module_function` without arguments has made of the methods that follow. */
  mode: string;
}

/** Where the walk is. */
export interface Place {
  readonly opening: Opening | undefined;
  /** What `self` is. A block may be run with any object as `self`. */
  readonly side: "instance" | "class" | "unknown";
  /** In `class << self`. */
  readonly isSingleton?: boolean;
  readonly method?: SymbolDraft;
}

export const memberKey = (name: string, isStatic: boolean): string => (isStatic ? `.${name}` : `#${name}`);

/** Exported for every nested constant and every setter of this name, for a use that no other key answers. */
export const anywhereKey = (name: string): string => `any ${name}`;

/** Exported for a class method without an instance method of its name, where the resolver would settle for it. */
export const classOnlyKey = (name: string): string => `class-only ${name}`;

/** The resolver would find an instance method for `Name.method`, so class methods are exported under that key. */
export class RubyWalk extends Walk {
  place: Place = { opening: undefined, side: "instance" };
  /** The methods that the file defines outside any class. */
  readonly functions = new Map<string, SymbolDraft[]>();

  at<Result>(place: Place, action: (region: Region) => Result): Result {
    const before = this.place;
    this.place = place;
    const result = this.inScope(action);
    this.place = before;
    return result;
  }

  override get self(): Draft {
    const { opening, side } = this.place;
    return opening && side === "instance" ? instance(globalName(opening.key)) : UNKNOWN;
  }

  isLocal(name: string, at: number): boolean {
    return this.lookUp({ name, at, space: "value" }).isLocal;
  }

  localValue(name: string, at: number): Draft {
    const { scope } = this;
    return this.later(() => this.lookUp({ name, at, space: "value" }, scope).term);
  }

  /** A block assigns to the variable around it, where there is one. A loop may bring the value back up. */
  assign(name: Span, term: Draft): void {
    const word = this.textOf(name);
    for (
      let region: Region | undefined = this.scope;
      region;
      region = region.hidesLocals ? undefined : region.outer
    ) {
      const [first] = region.own(word) ?? [];
      if (first) return region.bind(word, { ...first, term });
    }
    this.bindLocal(name, term);
  }

  /** The keys that a constant's path may have from here, innermost first. */
  keysOf(path: string): string[] {
    if (path.startsWith("::")) return [path.slice(2)];
    const keys: string[] = [];
    for (let { opening } = this.place; opening; opening = opening.outer) keys.push(`${opening.key}::${path}`);
    return [...keys, path];
  }

  /** Lexical scopes come first, then ancestors, then the top level. A base is not sought in its own heir. */
  constant(name: string, isAbsolute: boolean, isBase: boolean): Draft {
    const { opening } = this.place;
    const [topLevel, nested] = [globalName(name), globalName(anywhereKey(name))];
    if (isAbsolute) return topLevel;
    const lexical = this.keysOf(name).slice(0, -1).map(globalName);
    if (!opening || isBase || STANDARD_CONSTANTS.test(name)) return firstOf([...lexical, topLevel, nested]);
    const inherited = firstOf([member(globalName(opening.key), name), topLevel]);
    // An ancestor that cannot be seen into casts doubt only where the project nests a constant of this name.
    return firstOf([...lexical, inherited, firstOf([nested, topLevel]), nested]);
  }

  exportClassOnlyMethods({ members }: Opening): void {
    for (const [key, { name }] of members) {
      if (key === memberKey(name, true) && !members.has(memberKey(name, false)))
        this.facts.addExport(classOnlyKey(name), UNKNOWN);
    }
  }

  exportConstant(key: string, symbol: SymbolDraft): void {
    this.facts.addExport(key, declared(symbol));
    if (symbol.parent || symbol.owner) this.facts.addExport(anywhereKey(symbol.name), UNKNOWN);
  }
}

const STANDARD_CONSTANTS =
  /^(?:File|FileUtils|Dir|IO|Kernel|Net|Open3|Process|Socket|TCPSocket|Tempfile|URI)$/;

/** `A::B` as it is written, unless an expression is part of it. */
export function constantPath(walk: Walk, node: SyntaxNode | undefined): string | undefined {
  const isConstant = node?.type === "constant" || node?.type === "scope_resolution";
  const written = node && isConstant ? walk.textOf(node) : "";
  return /^(?:(?:^|::)\p{Lu}[\p{L}\p{N}_]*)+$/u.test(written) ? written : undefined;
}
