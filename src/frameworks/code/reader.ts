import { getOrCreate } from "../../base/collections.ts";
import { type Span, slice } from "../../base/positions.ts";
import type { Language } from "../../model/language.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import { type Selector, select, selectAll } from "../../syntax/walker/selectors.ts";
import { type Binding, Code, type CodeKind, Script } from "./code.ts";
import { DIALECTS, type Shape } from "./shapes.ts";

export type ReadScript = (path: string, text: string) => Script;

type ShapeOf<Kind> = Shape & { readonly is: Kind };

const OPENING = /^(?:([A-Za-z$@]{0,3})(#*)("""|'''|["'`])|:)/;

/** Undefined for a language in which no routes or requests are looked for. */
export async function loadReader(language: Language): Promise<ReadScript | undefined> {
  const dialect = DIALECTS[language.grammar ?? language.id];
  if (!dialect) return undefined;
  const [parse, heldCode] = await Promise.all([loadGrammar(dialect[0]), language.loadHeldCode?.()]);
  const shapes = new Map(
    Object.entries(dialect[1]).flatMap(([types, shape]) =>
      types.split(" ").map((type) => [type, shape] as const),
    ),
  );
  return (path, whole) => {
    const script = new Script(path, heldCode?.(whole) ?? whole);
    new Reader(script, shapes).visit(parse(script.text).root);
    return script;
  };
}

class Reader {
  readonly #script: Script;
  readonly #shapes: ReadonlyMap<string, Shape>;
  readonly #read = new Map<SyntaxNode, Code>();
  #scope: Code;

  constructor(script: Script, shapes: ReadonlyMap<string, Shape>) {
    this.#script = script;
    this.#shapes = shapes;
    this.#scope = script.top;
  }

  visit(node: SyntaxNode): void {
    const is = node.isNamed ? this.#shapes.get(node.type)?.is : undefined;
    if (is === undefined) this.#visitChildren(node);
    else if (is !== "name") this.#code(node);
  }

  #visitChildren(node: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed) this.visit(child);
  }

  #code(node: SyntaxNode): Code {
    return getOrCreate(this.#read, node, () => {
      const shape = this.#shapes.get(node.type);
      const code = (shape && this.#shaped(node, shape)) ?? this.#create("other", node);
      this.#visitChildren(node);
      return code;
    });
  }

  #part(node: SyntaxNode, selector: Selector | undefined): Code | undefined {
    const part = select(node, selector, this.#script.text);
    return part && this.#code(part);
  }

  #create(is: CodeKind, span: Span, name?: Span): Code {
    const code = new Code(is, this.#script, span, this.#scope);
    if (name) [code.name, code.nameStart] = [slice(this.#script.text, name), name.start];
    return code;
  }

  #shaped(node: SyntaxNode, shape: Shape): Code | undefined {
    switch (shape.is) {
      case "name":
        return this.#create("name", node, node);
      case "text":
        return this.#text(node, selectAll(node, shape.holes));
      case "join":
      case "list":
      case "record": {
        const code = this.#fill(this.#create(shape.is, node), node, shape.items);
        return shape.is === "join" && code.items.length === 0 ? undefined : code;
      }
      case "member":
        return Object.assign(this.#create("member", node, select(node, shape.name)), {
          of: this.#part(node, shape.of),
        });
      case "call":
        return this.#call(node, shape);
      case "function":
      case "class":
        return this.#definition(node, shape);
      case "binding":
      case "addition":
        return this.#assignment(node, shape);
      default: {
        const value = this.#part(node, shape.value);
        if (value && shape.is === "return") this.#scope.returns.push(value);
        if (value && shape.is === "export") this.#script.exported = value;
        return value;
      }
    }
  }

  #text(node: SyntaxNode, holes: readonly SyntaxNode[]): Code {
    const { text } = this.#script;
    const [opening = "", prefix = "", hashes = "", quote = ""] = OPENING.exec(slice(text, node)) ?? [];
    const piece = (start: number, end: number): Code => {
      const code = this.#create("text", { start, end }, { start, end });
      if (!/[r@]/i.test(prefix)) code.name = code.name.replace(/\\([\\"'`/])/g, "$1");
      return code;
    };
    const join = this.#create("join", node);
    let at = node.start + opening.length;
    for (const hole of holes) {
      join.items.push(piece(at, hole.start), this.#code(hole));
      at = hole.end;
    }
    const last = piece(at, node.end - quote.length - hashes.length);
    join.items.push(last);
    return holes.length > 0 ? join : last;
  }

  #fill(code: Code, node: SyntaxNode, items: Selector | undefined): Code {
    for (const item of selectAll(node, items, this.#script.text)) {
      const [shape, value] = [this.#shapes.get(item.type), this.#code(item)];
      const key = shape?.is === "pair" ? select(item, shape.name) : undefined;
      const name = key && slice(this.#script.text, key).replace(/^["':]|["']$/g, "");
      if (!key || name === undefined) code.items.push(value);
      else code.fields.set(name, value);
      // `{ a }` and `{ a() {} }` are fields too.
      if (!key && code.is === "record") code.fields.set(value.name, value);
      if (key && code.is === "record")
        this.#bind(name ?? "", { nameStart: key.start, from: item.end, value, scope: undefined });
    }
    return code;
  }

  #call(node: SyntaxNode, shape: ShapeOf<"call">): Code {
    const of = this.#part(node, shape.of);
    const callee = of
      ? Object.assign(this.#create("member", node, select(node, shape.callee)), { of })
      : this.#part(node, shape.callee);
    return this.#fill(this.#callOf(callee, node), node, shape.items);
  }

  #callOf(callee: Code | undefined, span: Span): Code {
    const call = Object.assign(this.#create("call", span), { callee });
    if (callee && callee.is !== "call")
      Object.assign(call, { name: callee.name, nameStart: callee.nameStart, of: callee.of });
    if (call.of) call.of.next = call;
    this.#script.calls.push(call);
    this.#scope.inner.push(call);
    return call;
  }

  #definition(node: SyntaxNode, shape: ShapeOf<"function" | "class">): Code {
    const name = node.field("name");
    const [outer, code] = [this.#scope, this.#create(shape.is, node, name)];
    for (const mark of selectAll(node, shape.decorators).map((each) => this.#code(each))) {
      const decorator = mark.is === "call" ? mark : this.#callOf(mark, mark);
      decorator.decorates = code;
      code.decorators.push(decorator);
    }
    if (name) this.#bind(code.name, { nameStart: name.start, from: node.start, value: code, scope: outer });
    this.#script.definitions.push(code);
    outer.inner.push(code);
    if (shape.is === "class") this.#fill(code, node, shape.items);
    this.#scope = code;
    if (shape.is === "function")
      for (const parameter of selectAll(node, shape.items, this.#script.text)) this.#parameter(parameter);
    this.#visitChildren(node);
    const result = this.#part(node, shape.result);
    if (result && result.is !== "other") code.returns.push(result);
    this.#scope = outer;
    return code;
  }

  #parameter(node: SyntaxNode): void {
    const [scope, names] = [this.#scope, node.fields("name")];
    for (const name of names.length > 0 ? names : [node.field("pattern") ?? node.firstNamedChild ?? node]) {
      const value = this.#create("parameter", node, name);
      scope.items.push(value);
      this.#bind(value.name, { nameStart: name.start, from: scope.start, value, scope });
    }
  }

  #assignment(node: SyntaxNode, shape: ShapeOf<"pair" | "binding" | "addition">): Code | undefined {
    const named = select(node, shape.name);
    let value = this.#part(node, shape.value);
    if (!named || !value) return undefined;
    const target = named.children.length > 0 ? this.#code(named) : this.#create("name", named, named);
    if (shape.is === "addition") {
      const added = value;
      value = this.#create("join", node);
      value.items.push(target, added);
    }
    const binding = { nameStart: target.nameStart, from: node.end, value };
    if (target.source === "module.exports") this.#script.exported = value;
    else if (target.is === "name") this.#bind(target.name, { ...binding, scope: this.#scope });
    else if (target.is === "member")
      this.#bind(target.name, { ...binding, scope: undefined, target: target.source });
    return value;
  }

  #bind(name: string, binding: Binding): void {
    getOrCreate(this.#script.bindings, name, () => []).push(binding);
  }
}
