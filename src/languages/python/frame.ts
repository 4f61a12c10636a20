import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, Scope, declared, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { type Use, READ } from "../../syntax/walker/rule.ts";
import { Flow } from "./flow.ts";
import type { SourceFile } from "./source-file.ts";
import { capped, union, unlessPlaceholder } from "./values.ts";

/** `typeParameters` is the scope that `class Bag[T]` or `def first[T]` puts around a definition. */
export type FrameKind = "module" | "class" | "function" | "comprehension" | "typeParameters";

/** Records the references in a node, and returns what it stands for. */
export type FrameRule = (node: SyntaxNode, frame: Frame, use: Use) => Draft | void;

/** What the statements around the current one say about it, as a sum. */
export const Condition = { importsMayFail: 1, namesMayBeMissing: 2, typeChecking: 4 } as const;

/** All that one scope binds to one name. */
export interface Variable {
  /** The functions, classes and imports of this name. */
  readonly definitions: Draft[];
  readonly values: Draft[];
  annotation?: Draft;
  /** The module variable or field. */
  symbol?: SymbolDraft;
  /** The dotted name under which it was imported, such as `typing.Optional`. */
  origin?: string;
  /** In a class body, a name means the outer one until the statement that binds it has run. */
  visibleFrom: number;
  /** Another scope assigns it, so the order of this one's statements does not tell its value. */
  isShared?: boolean;
}

/** A class while its body is being walked. */
export interface OpenClass {
  readonly symbol: SymbolDraft;
  /** What `cls` and `self` stand for. Compared by identity to recognise them. */
  readonly itself: Draft;
  readonly instance: Draft;
  /** Whether a field comes about by `self.x = ...` is known only at the end of the class. */
  readonly receiverAssignments: ReceiverAssignment[];
  readonly isEnum: boolean;
}

export interface ReceiverAssignment {
  readonly field: SymbolDraft;
  readonly term: Draft;
  readonly value: Draft | undefined;
  readonly annotation: Draft | undefined;
}

export function openClass(symbol: SymbolDraft, isEnum: boolean): OpenClass {
  const itself = declared(symbol);
  return { symbol, itself, instance: instance(itself), receiverAssignments: [], isEnum };
}

/** One of Python's scopes while it is being walked. `close` hands its names to the shared `Scope`. */
export class Frame {
  readonly kind: FrameKind;
  readonly file: SourceFile;
  readonly module: Frame;
  /** The frame that it is written in. */
  readonly outer: Frame | undefined;
  /** The frame in which its free names are looked up, which skips class bodies. */
  readonly enclosing: Frame | undefined;
  readonly scope: Scope;
  readonly flow: Flow;
  readonly variables = new Map<string, Variable>();
  /** The symbol that definitions in this frame belong to. */
  owner: SymbolDraft | undefined;
  ownerClass: OpenClass | undefined;
  readonly returned: Draft[] = [];
  isGenerator = false;
  /** Names declared `global` or `nonlocal`, with the frame that holds them. */
  #redirects: Map<string, Frame> | undefined;

  constructor(kind: FrameKind, file: SourceFile, outer?: Frame) {
    this.kind = kind;
    this.file = file;
    this.outer = outer;
    this.module = outer?.module ?? this;
    this.enclosing = !outer || kind === "typeParameters" ? outer : outer.#seenFromInside();
    this.scope = new Scope(this.enclosing?.scope);
    this.flow = outer && kind === "comprehension" ? outer.flow : new Flow();
    this.owner = outer?.owner;
    this.ownerClass = outer?.ownerClass;
  }

  open(kind: FrameKind): Frame {
    return new Frame(kind, this.file, this);
  }

  evaluate(node: SyntaxNode | undefined, usage: Use = READ): Draft {
    const { file } = this;
    const before = file.frame;
    file.frame = this;
    const value = file.visit(node, usage);
    file.frame = before;
    return value;
  }

  /** The variable that a binding of `name` in this frame goes to. */
  variable(name: string, visibleFrom = 0): Variable {
    const home = this.#redirects?.get(name) ?? this;
    let variable = home.variables.get(name);
    if (!variable) {
      variable = { definitions: [], values: [], visibleFrom: home.kind === "class" ? visibleFrom : 0 };
      home.variables.set(name, variable);
    }
    if (home !== this) variable.isShared = true;
    return variable;
  }

  /** The variable that `name` means here, going by the bindings that the walk has passed. */
  lookUp(name: string): Variable | undefined {
    const home = this.#redirects?.get(name);
    return home ? home.variables.get(name) : (this.variables.get(name) ?? this.enclosing?.lookUp(name));
  }

  assign(name: string, value: Draft, visibleFrom = 0): Variable {
    const variable = this.variable(name, visibleFrom);
    const held = capped(value);
    variable.values.push(held);
    if (this.#tracksFlow && !variable.isShared && !variable.annotation) this.flow.assign(name, held);
    else this.flow.forget([name]);
    return variable;
  }

  define(name: string, term: Draft, visibleFrom = 0): Variable {
    const variable = this.variable(name, visibleFrom);
    variable.definitions.push(term);
    this.flow.forget([name]);
    return variable;
  }

  redirect(name: string, keyword: "global" | "nonlocal"): void {
    let home = keyword === "global" ? this.module : this.enclosing;
    while (home?.enclosing?.enclosing && !home.variables.has(name)) home = home.enclosing;
    if (!home || home === this) return;
    (this.#redirects ??= new Map()).set(name, home);
    if (keyword === "global" && this.enclosing !== this.module) {
      this.scope.bind(name, { term: home.scope.use(name, 0) });
    }
  }

  /** Says that this module or class may bind names which its text does not show. */
  markDynamic(): void {
    if (this.kind === "module") this.file.facts.module.isDynamic = true;
    else if (this.kind === "class" && this.owner) this.owner.flags |= SymbolFlag.dynamic;
  }

  close(): void {
    for (const [name, variable] of this.variables) {
      const { definitions, values, annotation, symbol, visibleFrom } = variable;
      const assigned = annotation ?? (values.length > 0 ? union(values) : undefined);
      const isOnlyAssigned = definitions.length === 0;
      if (symbol) symbol.holds ??= isOnlyAssigned ? unlessPlaceholder(assigned ?? UNKNOWN) : assigned;
      const held = symbol ? declared(symbol) : assigned;
      const term = union(held ? [...definitions, held] : definitions);
      const isLocal = isOnlyAssigned && !symbol;
      if (this.kind === "module") this.file.facts.addExport(name, term);
      if (this.kind !== "class") this.scope.bind(name, { term, isLocal });
      else this.#bindMember(name, variable, { term, isLocal, visibleFrom });
    }
  }

  /** In `date: date` and `def list(self) -> list[int]`, annotations do not mean the member. */
  #bindMember(name: string, variable: Variable, binding: Parameters<Scope["bind"]>[1]): void {
    const [first] = variable.definitions;
    const kind = first?.op === "declared" ? first.symbol.kind : undefined;
    const isNoType = variable.annotation !== undefined || (kind !== undefined && kind !== "class");
    this.scope.bind(name, { ...binding, space: isNoType ? "value" : "any" });
    // An annotation may name a class that is nested further down.
    if (kind === "class") this.scope.bind(name, { term: binding.term, space: "type" });
  }

  get #tracksFlow(): boolean {
    return this.kind === "function" || this.kind === "comprehension";
  }

  #seenFromInside(): Frame | undefined {
    if (this.kind === "class") return this.enclosing;
    if (this.kind !== "typeParameters" || this.outer?.kind !== "class") return this;
    // A generic method's body sees its type parameters, but not the class body that they see.
    const copy = new Frame("function", this.file, this.outer);
    for (const name of this.variables.keys())
      copy.assign(name, this.variables.get(name)?.values[0] ?? UNKNOWN);
    copy.close();
    return copy;
  }
}
