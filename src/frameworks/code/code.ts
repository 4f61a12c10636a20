import type { Span } from "../../base/positions.ts";

export type CodeKind =
  | "text"
  /** Its `items`, one after another: a template, or a sum of strings or lists. */
  | "join"
  | "name"
  | "member"
  | "call"
  | "list"
  | "record"
  | "function"
  | "class"
  | "parameter"
  | "other";

/**
 * An expression or a definition, alike in every language. The index keeps no arguments with their places, so
 * the few files that declare or request routes are read into this when they are asked for.
 */
export class Code implements Span {
  readonly is: CodeKind;
  readonly script: Script;
  readonly start: number;
  readonly end: number;
  /** The function or class around it; at the top level, the script's `top`. */
  readonly scope: Code | undefined;
  /** For a call, the last name of what is called; for a text, its value. */
  name = "";
  nameStart: number;
  /** What stands before the dot, in a member or a call. */
  of: Code | undefined;
  callee: Code | undefined;
  /** The call that is made on this one's result. */
  next: Code | undefined;
  /** Arguments, a list's items, a function's parameters or a class's bases. */
  readonly items: Code[] = [];
  /** Keyword arguments, or a record's fields. */
  readonly fields = new Map<string, Code>();
  /** Each is a call, whether or not it has arguments. */
  readonly decorators: Code[] = [];
  decorates: Code | undefined;
  /** The calls and definitions whose scope it is. */
  readonly inner: Code[] = [];
  readonly returns: Code[] = [];

  constructor(is: CodeKind, script: Script, { start, end }: Span, scope: Code | undefined) {
    this.is = is;
    this.script = script;
    this.start = this.nameStart = start;
    this.end = end;
    this.scope = scope;
  }

  get source(): string {
    return this.script.text.slice(this.start, this.end);
  }

  /** The argument that is passed under one of the keywords, or else at the position. */
  argument(position: number, ...keywords: string[]): Code | undefined {
    return keywords.map((keyword) => this.fields.get(keyword)).find(Boolean) ?? this.items[position];
  }

  decorator(name: string): Code | undefined {
    return this.decorators.find((each) => each.name === name);
  }

  get methods(): Code[] {
    return this.inner.filter(({ is }) => is === "function");
  }

  /** The calls of `a().b().c()` up to this one, first to last. */
  get chain(): Code[] {
    return [...(this.of?.is === "call" ? this.of.chain : []), this];
  }
}

/** A value that is given a name: by assignment, as a parameter, by a definition or as a record's field. */
export interface Binding {
  readonly nameStart: number;
  /** From here on the name has the value. */
  readonly from: number;
  readonly value: Code;
  /** Undefined for a member of some object. */
  readonly scope: Code | undefined;
  /** The member as it is written, where it is assigned. */
  readonly target?: string;
}

export class Script {
  readonly path: string;
  readonly text: string;
  readonly top: Code;
  readonly calls: Code[] = [];
  readonly definitions: Code[] = [];
  readonly bindings = new Map<string, Binding[]>();
  /** What the module as a whole, or its default export, stands for. */
  exported: Code | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.top = new Code("other", this, { start: 0, end: text.length }, undefined);
  }

  get classes(): Code[] {
    return this.definitions.filter(({ is }) => is === "class");
  }

  /** All that a name is set to in a scope, by default at the top level. */
  valuesOf(name: string, scope: Code = this.top): Code[] {
    return (this.bindings.get(name) ?? []).filter((each) => each.scope === scope).map(({ value }) => value);
  }

  /** What a name was last set to before it is used. An outer scope has run to its end by then. */
  valueAt({ name, start, scope: own }: Code): Code | undefined {
    const named = this.bindings.get(name) ?? [];
    for (let scope = own; scope; scope = scope.scope) {
      const inScope = named.filter((each) => each.scope === scope);
      const found =
        inScope.findLast(({ from }) => from <= start) ??
        inScope.findLast(({ value }) => scope !== own || value.is === "function");
      // A method is not in reach by its bare name in most languages. Where it is, the resolver knows.
      if (found && !(scope.is === "class" && found.value.is === "function")) return found.value;
    }
    return undefined;
  }
}
