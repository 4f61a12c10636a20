import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { flagsOf } from "../../syntax/walker/declarations.ts";
import type { Declaration, Table } from "../../syntax/walker/description.ts";
import type { Rule } from "../../syntax/walker/rule.ts";
import { addSymbol, bindSymbol, setBody } from "../../syntax/walker/symbols.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { buildTraits, standsAlone } from "./build-constraints.ts";
import { isCall } from "./expressions.ts";
import { guessedPackageNames, isTestFile, isTestName } from "./names.ts";
import { METHOD, receiverType } from "./types.ts";
import { BOOL } from "./values.ts";

/** What follows the name in each type declaration. */
export const typeDefinitions = new WeakMap<SymbolDraft, SyntaxNode>();

/** Nothing can refer to `_`, or to an `init` function. */
const keyOf = (name: string, { type }: SyntaxNode): string | undefined =>
  name === "_" || (name === "init" && type === "function_declaration") ? undefined : name;

const TYPE_PARTS: Omit<Declaration, "kind"> = {
  key: keyOf,
  space: "any",
  statement: (spec) => statementOf(spec),
  refine(walk, symbol, spec) {
    const type = spec.field("type") ?? spec;
    typeDefinitions.set(symbol, type);
    if (statementOf(spec) === spec) symbol.headerPrefix = "type";
    if (symbol.kind !== "type")
      setBody(walk, symbol, { start: (type.children[1] ?? type).start, end: type.end });
  },
};

export const SYMBOLS: Table<Declaration> = {
  "type_spec type_alias": [
    { kind: "struct", when: "type:struct_type", ...TYPE_PARTS },
    { kind: "interface", when: "type:interface_type", ...TYPE_PARTS },
    { kind: "type", type: "type", ...TYPE_PARTS },
  ],
  function_declaration: {
    kind: (walk, node) =>
      isTestFile(walk.path) && isTestName(walk.textOf(node.field("name") ?? node)) ? "test" : "function",
    type: "result",
    key: keyOf,
    space: "any",
  },
  method_declaration: {
    ...METHOD,
    refine(walk, symbol, node) {
      const receiver = receiverType(node);
      symbol.owner = receiver && walk.textOf(receiver.field("type") ?? receiver);
    },
  },
};

/** An entry of a group is its own range, and any other has its keyword too. */
function statementOf(spec: SyntaxNode): SyntaxNode {
  return spec.parent?.children[1] === spec && spec.parent.type.endsWith("_declaration") ? spec.parent : spec;
}

/** Constants and variables are symbols at package level, and locals in a function. */
export const declareValues: Rule = (walk, declaration) => {
  const isConstant = declaration.type === "const_declaration";
  const isLocal = walk.scope !== walk.fileScope;
  let values: Draft[] = [];
  for (const spec of walk.pickAll(declaration, "const_spec|var_spec|var_spec_list/var_spec")) {
    const [names, type, list] = [spec.fields("name"), spec.field("type"), spec.field("value")];
    const symbols = names.map((name) => {
      if (isLocal || walk.textOf(name) === "_") return undefined;
      const symbol = addSymbol(walk, isConstant ? "constant" : "variable", name, statementOf(spec));
      symbol.flags = flagsOf(walk, spec, symbol) | (names.length > 1 ? SymbolFlag.sharesStatement : 0);
      if (statementOf(spec) === spec) symbol.headerPrefix = isConstant ? "const" : "var";
      setBody(walk, symbol, list);
      bindSymbol(walk, symbol, "any");
      return symbol;
    });
    walk.onceDeclared(() => {
      // A constant without a value repeats the one above it, type and all.
      if (type ?? list) {
        values = walk.inScope(() => {
          walk.enclosing = symbols.at(-1) ?? walk.enclosing;
          const assigned = assignedValues(walk, list, names.length);
          const stated = type && walk.type(type);
          return stated ? names.map(() => stated) : assigned;
        });
      }
      names.forEach((name, index) => {
        const symbol = symbols[index];
        if (symbol) symbol.holds = values[index] ?? UNKNOWN;
        else if (isLocal) walk.bindLocal(name, values[index] ?? UNKNOWN);
      });
    });
  }
};

/** Visits the right side of an assignment to `count` variables, and returns what each gets. */
export function assignedValues(walk: Walk, right: SyntaxNode | undefined, count: number): Draft[] {
  if (!right) return [];
  const nodes = right.type === "expression_list" ? right.namedChildren : [right];
  const values = nodes.map((node) => walk.visit(node));
  const [only] = values;
  if (!only || values.length > 1 || count === 1) return values;
  if (!isCall(nodes[0])) return [only, BOOL];
  if (only.op === "tuple") return [...only.items];
  return Array.from({ length: count }, (_, index) => ({ op: "item", of: only, index }));
}

const ORDER = [
  "type_declaration",
  "const_declaration,var_declaration",
  "function_declaration,method_declaration",
];

/** Bodies come last, as they look into the variables' anonymous structs. */
export const declareFile: Rule = (walk, root) => {
  const { facts, path } = walk;
  const name = walk.pick(root, "package_clause/0");
  if (name) facts.module.packageName = walk.textOf(name);
  const leading = facts.comments.filter(({ end }) => end <= (name?.start ?? 0));
  const traits = buildTraits(leading.map((comment) => walk.textOf(comment)));
  if (traits.length > 0) facts.module.traits = traits;
  // `go run a.go b.go` may join it with files that nothing in it names.
  if (standsAlone(path, facts.module)) facts.module.isDynamic = true;
  for (const types of ORDER) for (const node of walk.pickAll(root, `*:${types}`)) walk.visit(node);
  declareImports(walk, walk.pickAll(root, "import_declaration/import_spec|import_declaration/*/import_spec"));
};

/** A guess at a package's name loses to every other binding. */
function declareImports(walk: Walk, specs: readonly SyntaxNode[]): void {
  const names: { name: string; term: Draft; rank: number }[] = [];
  for (const spec of specs.toSorted((a, b) => a.start - b.start)) {
    const [path, alias] = [spec.field("path"), spec.field("name")];
    if (!path) continue;
    const specifier = walk.textOf(path).slice(1, -1);
    const term = walk.facts.addImport({
      ...spanOf(statementOf(spec)),
      specifier,
      wildcard: alias?.type === "dot" ? "use" : undefined,
      namedByTarget: alias || specifier === "C" ? undefined : true,
    });
    if (alias?.type === "package_identifier") names.push({ name: walk.textOf(alias), term, rank: -1 });
    if (!alias) names.push(...guessedPackageNames(specifier).map((name, rank) => ({ name, term, rank })));
  }
  for (const { name, term } of names.toSorted((a, b) => a.rank - b.rank))
    if (!walk.scope.own(name)) walk.scope.bind(name, { term });
}
