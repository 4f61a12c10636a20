import type { Parameter } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import type { Draft } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Variable } from "./description.ts";
import type { Rule } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { collectionOf, firstOf, typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** Binds a local to its type, or to its value where it states none. `holds` is the type of a shared statement. */
export function declareLocal(walk: Walk, node: SyntaxNode, parts: Variable, holds?: Draft): Draft {
  const names = walk.pickAll(node, parts.name ?? "name");
  const [type, value] = [walk.pick(node, parts.type ?? "type"), walk.pick(node, parts.value)];
  const stated = statedType(walk, type) ?? holds;
  const given = walk.visit(value);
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
  return (walk, node) => {
    const name = walk.pick(node, parts.name ?? "name");
    const value = walk.pick(node, parts.value);
    const passed = parts.passed ?? "position";
    walk.facts.addDefaultValue(value);
    const type = walk.pick(node, parts.type ?? "type");
    const written = type ? walk.textOf(type).replace(/<[^]*>|[\s?]/g, "") : "";
    const isVariable = walk.lookUp({ name: written, at: node.start, space: "type" }).isLocal;
    walk.scope.parameters?.push({
      name: name ? walk.textOf(name) : "",
      passed,
      optional: value && true,
      type: isVariable ? undefined : written,
    });
    const term = statedType(walk, type) ?? UNKNOWN;
    if (name) walk.bindLocal(name, passed === "rest" ? collectionOf(term) : term);
    walk.visitAround(node, [name, type]);
  };
}

/** A bare name among the nodes is a parameter. Any other has a rule of its own. */
export function declareParameters(walk: Walk, nodes: readonly SyntaxNode[]): void {
  for (const node of nodes) {
    if (!walk.language.names.has(node.type)) walk.visit(node);
    else {
      walk.scope.parameters?.push({ name: walk.textOf(node), passed: "position" });
      walk.bindLocal(node, UNKNOWN);
    }
  }
}

export function lambda(parts: { parameters?: Selector; body?: Selector }): Rule {
  return (walk, node) =>
    walk.inScope((region) => {
      region.parameters = [];
      const [parameters, body] = [
        walk.pickAll(node, parts.parameters),
        walk.pick(node, parts.body ?? "body"),
      ];
      declareParameters(walk, parameters);
      walk.visitAround(node, [...parameters, body]);
      return { op: "callable", of: walk.visit(body) };
    });
}

/** A type parameter stands for its bounds. */
export function typeParameter(parts: { name?: Selector; bounds?: Selector }): Rule {
  return (walk, node) => {
    const [name, bounds] = [walk.pick(node, parts.name ?? "name"), walk.pickAll(node, parts.bounds)];
    const types = bounds.map((bound) => typeOf(walk.type(bound)));
    if (name) walk.bindLocal(name, types.length === 1 ? firstOf(types) : UNKNOWN, 0, "type");
    walk.visitAround(node, [name, ...bounds]);
  };
}

export function loop(parts: { name: Selector; source: Selector }): Rule {
  return (walk, node) => {
    const [source, type] = [walk.pick(node, parts.source), node.field("type")];
    // A pattern has a rule of its own.
    const names = walk.pickAll(node, parts.name).filter(({ children }) => children.length === 0);
    const yielded: Draft = { op: "iterated", of: walk.visit(source) };
    walk.inScope(() => {
      const term = statedType(walk, type) ?? (names.length > 1 ? UNKNOWN : yielded);
      for (const name of names) walk.bindLocal(name, term);
      walk.visitAround(node, [...names, source, type]);
    });
  };
}
