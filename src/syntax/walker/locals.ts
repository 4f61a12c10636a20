import { type Parameter, isRoutineKind } from "../../model/facts.ts";
import { UNKNOWN, typeVariableKey } from "../../model/terms.ts";
import type { Draft, SignatureDraft } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Variable } from "./description.ts";
import type { Region } from "./region.ts";
import type { Rule } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { qualifiedNameOf } from "./symbols.ts";
import { anyOf, collectionOf, firstOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** Binds a local to its type, or to its value where it states none. `holds` is the type of a shared statement. */
export function declareLocal(walk: Walk, node: SyntaxNode, parts: Variable, holds?: Draft): Draft {
  const names = walk.pickAll(node, parts.name ?? "name");
  const [type, value] = [walk.pick(node, parts.type ?? "type"), walk.pick(node, parts.value)];
  const stated = statedType(walk, type) ?? holds;
  const given = walk.expecting(stated, value);
  const term = stated ?? (names.length > 1 ? UNKNOWN : given);
  for (const name of names)
    walk.bindLocal(name, term, value && value.start > name.start ? value.end : name.start);
  walk.visitAround(node, [...names, type, value]);
  return term;
}

const INFERRED = /^(?:var|auto|_)$/;

/** A value of the type, unless it is absent or left to be inferred. */
export function statedType(walk: Walk, type: SyntaxNode | undefined): Draft | undefined {
  return !type || INFERRED.test(walk.textOf(type)) ? undefined : walk.type(type);
}

export function local(parts: Variable): Rule {
  return (walk, node) => void declareLocal(walk, node, parts);
}

export function parameter(parts: Variable & { readonly passed?: Parameter["passed"] }): Rule {
  return (walk, node, use) => {
    const [name, type] = [walk.pick(node, parts.name ?? "name"), walk.pick(node, parts.type ?? "type")];
    const value = walk.pick(node, parts.value);
    const passed = parts.passed ?? "position";
    walk.facts.addDefaultValue(value);
    const written = type ? walk.textOf(type).replace(/<[^]*>|[\s?]|\w+\.(?=\w)/g, "") : "";
    // An override puts a type in the place of its class's type parameter, and keeps its method's own.
    const isVariable = walk.lookUp({ name: written, at: node.start, space: "type" }).isLocal;
    const ownVariable = isVariable && walk.scope.own(written) ? "<>" : undefined;
    const term = statedType(walk, type) ?? use.expected ?? UNKNOWN;
    const fact = {
      name: name ? walk.textOf(name) : "",
      passed,
      optional: value && true,
      type: isVariable ? ownVariable : written,
    };
    addParameter(walk, fact, term);
    if (name) walk.bindLocal(name, passed === "rest" ? collectionOf(term) : term);
    walk.visitAround(node, [name, type]);
  };
}

/** For a rest parameter, `value` is one argument. */
export function addParameter({ scope }: Walk, fact: Parameter, value: Draft): void {
  scope.parameters?.push(fact);
  scope.parameterTypes?.push(value);
}

/** A bare name among the nodes is a parameter. Any other has a rule of its own. `type` is the function's. */
export function declareParameters(walk: Walk, nodes: readonly SyntaxNode[], type?: Draft): void {
  nodes.forEach((node, index) => {
    const value: Draft = type ? { op: "parameter", of: type, index } : UNKNOWN;
    if (!walk.language.names.has(node.type)) return void walk.expecting(value, node);
    addParameter(walk, { name: walk.textOf(node), passed: "position" }, UNKNOWN);
    walk.bindLocal(node, value);
  });
}

/** Makes the region a function's, and gives the signature that its parameters will fill in. */
export function openRoutine(region: Region): SignatureDraft & { readonly parameters: Parameter[] } {
  region.returned = [];
  return {
    op: "callable",
    of: UNKNOWN,
    parameters: (region.parameters = []),
    args: (region.parameterTypes = []),
  };
}

export function lambda(parts: { parameters?: Selector; type?: Selector; body?: Selector }): Rule {
  return (walk, node, { expected }) =>
    walk.inScope((region) => {
      const signature = openRoutine(region);
      const parameters = walk.pickAll(node, parts.parameters);
      const [type, body] = [walk.pick(node, parts.type), walk.pick(node, parts.body ?? "body")];
      declareParameters(walk, parameters, expected);
      walk.visitAround(node, [...parameters, type, body]);
      const stated = type && walk.type(type);
      region.result = stated ?? (expected && { op: "call", of: expected });
      const value = walk.expecting(region.result, body);
      return { ...signature, of: stated ?? (value === UNKNOWN ? anyOf(region.returned ?? []) : value) };
    });
}

export function typeParameter(parts: { name?: Selector; bounds?: Selector }): Rule {
  return (walk, node) => {
    const [name, bounds] = [walk.pick(node, parts.name ?? "name"), walk.pickAll(node, parts.bounds)];
    if (name && !walk.scope.own(walk.textOf(name))) declareTypeParameter(walk, name);
    constrain(walk, name, bounds);
    walk.visitAround(node, [name, ...bounds]);
  };
}

/** Binds the next type parameter of the symbol that is being declared, unless `key` says which one it is. */
export function declareTypeParameter(walk: Walk, name: SyntaxNode, key?: string): void {
  const owner = walk.enclosing;
  const earlier = owner?.typeParameters ?? [];
  const ownerName = owner
    ? qualifiedNameOf(owner) + (isRoutineKind(owner.kind) ? "()" : "")
    : walk.textOf(name);
  const term: Draft = {
    op: "variable",
    name: key ?? typeVariableKey(ownerName, earlier.length),
    of: UNKNOWN,
  };
  if (owner && key === undefined) owner.typeParameters = [...earlier, term];
  walk.bindLocal(name, term, 0, "type");
}

/** Visits bounds, and adds them to the type parameter of that name if this very declaration has one. */
export function constrain(walk: Walk, name: SyntaxNode | undefined, bounds: readonly SyntaxNode[]): void {
  const term = name && walk.scope.own(walk.textOf(name))?.at(-1)?.term;
  const values = bounds.map((bound) => walk.type(bound));
  if (term?.op !== "variable" || values.length === 0) return;
  Object.assign(term, { of: firstOf(term.of === UNKNOWN ? values : [term.of, ...values]) });
}

export function loop(parts: { name: Selector; source: Selector }): Rule {
  return (walk, node) => {
    const [source, type] = [walk.pick(node, parts.source), node.field("type")];
    // A pattern has a rule of its own.
    const names = walk
      .pickAll(node, parts.name)
      .filter(({ children, type: kind }) => children.length === 0 || walk.language.names.has(kind));
    const yielded: Draft = { op: "iterated", of: walk.visit(source) };
    walk.inScope(() => {
      const term = statedType(walk, type) ?? (names.length > 1 ? UNKNOWN : yielded);
      for (const name of names) walk.bindLocal(name, term);
      walk.visitAround(node, [...names, source, type]);
    });
  };
}
