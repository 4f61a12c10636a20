import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { invoke } from "../../syntax/walker/calls.ts";
import { declare, inherit } from "../../syntax/walker/declarations.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { addParameter, declareLocal } from "../../syntax/walker/locals.ts";
import { type Rule, TYPE } from "../../syntax/walker/rule.ts";
import { parseWithStandIns, type StandIn } from "../../syntax/walker/stand-ins.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";

const CONDITIONAL = /^[ \t]*#(?:if|elseif|else|endif|warning|error)\b[^\n/]*/gm;

/** The grammar rejects every `#`. All the branches of an `#if` are read, one after another. */
function withoutHashes(text: string): string {
  return text
    .replace(CONDITIONAL, (line) => line.replace(/[^\r]/g, " "))
    .replace(/#(?:un)?available\([^()]*\)/g, (test) => `true${test.slice(4).replace(/[^\r\n]/g, " ")}`)
    .replace(/(?<!["#\\])#(?=[a-zA-Z])/g, "_");
}

const STAND_INS: StandIn[] = [
  [/(?<=@\w+)\(\)|(?<=\bthrows)\([\w. ]+\)/g, ""],
  [/(#+)"(?:""[^]*?""|.*?)"\1/g, '""'],
];

const TYPE_PARTS = { bases: "inheritance_specifier/0", space: "any" } as const;
const ROUTINE: Declaration = {
  kind: (walk) => (walk.owner ? "method" : "function"),
  name: "name:simple_identifier",
  type: ">->",
};
const SPECIAL = { kind: "method", name: "init|deinit|subscript", body: "body|computed_property" } as const;
const PROPERTY = { type: "type_annotation/-1", value: "value" };

/** Its members are the type's own. */
const extension: Rule = (walk, node) => {
  const [name, body] = [node.field("name"), node.field("body")];
  if (!name) return;
  const type = walk.type(name);
  walk.inScope((region) => {
    walk.owner = walk.textOf(name).replace(/<[^]*/, "");
    setBody(walk, addSymbol(walk, "namespace", name, node, "extension"), body);
    region.self = type;
    inherit(walk);
    walk.visitAround(node, [name]);
  });
};

const property: Rule = (walk, node) => {
  const names = walk.pickAll(node, "name/**:simple_identifier");
  if (walk.isInRoutine) return void declareLocal(walk, node, { ...PROPERTY, name: () => names });
  const parts = {
    kind: walk.owner ? "field" : "variable",
    body: "computed_value|willset_didset_block",
  } as const;
  declare(walk, node, {
    ...PROPERTY,
    ...parts,
    name: () => names[0],
    flags: names.length > 1 ? SymbolFlag.sharesStatement : 0,
  });
};

const call: Rule = (walk, node) => {
  const [callee, suffix] = node.namedChildren;
  if (suffix && walk.textOf(suffix).startsWith("[")) {
    walk.visitChildren(suffix);
    return { op: "element", of: walk.visit(callee) };
  }
  const closures = walk.pickAll(node, "call_suffix/lambda_literal");
  for (const closure of closures) walk.visit(closure);
  return invoke(walk, walk.pickAll(node, "call_suffix/value_arguments/*"), (use) =>
    // A trailing closure has lost its label.
    walk.visit(callee, closures.length > 0 ? { kind: "call" } : use),
  );
};

/** Binds what `if let`, `guard let` and the patterns of `case` declare. */
const binding: Rule = (walk, node) => {
  const { children } = node;
  for (const [index, child] of children.entries()) {
    if (child.fieldName !== "bound_identifier") {
      if (child.isNamed) walk.visit(child);
      continue;
    }
    const value = children[index + 1]?.type === "=" ? children[index + 2] : undefined;
    const isShorthand = !value && node.type !== "pattern" && children[index + 1]?.type !== "type_annotation";
    walk.bindLocal(child, walk.visit(isShorthand ? child : value), (value ?? child).end);
    if (value) walk.passOver(value);
  }
};

const local =
  (rule: Rule): Rule =>
  (walk, node, use) =>
    walk.inScope((region) => {
      if (!walk.isInRoutine) region.parameters = [];
      rule(walk, node, use);
    });

function userType(walk: Walk, node: SyntaxNode, use = TYPE): Draft {
  let type: Draft | undefined;
  for (const word of walk.pickAll(node, "type_identifier"))
    type = type ? walk.useMember(type, word, use) : walk.useName(word, use, "type");
  if (walk.textOf(node) === "Self") return walk.self;
  return applied(
    instance(type ?? UNKNOWN),
    walk.pickAll(node, "type_arguments/*").map((each) => walk.type(each)),
  );
}

export const description: Description = {
  grammar: "swift",
  literals: "multi_line_string_literal raw_string_literal",
  parse: (parse, text) => parseWithStandIns(parse, withoutHashes(text), STAND_INS),
  symbols: {
    class_declaration: [
      { when: "declaration_kind=class,actor", kind: "class", ...TYPE_PARTS },
      { when: "declaration_kind=struct", kind: "struct", ...TYPE_PARTS },
      { when: "declaration_kind=enum", kind: "enum", ...TYPE_PARTS },
    ],
    protocol_declaration: { kind: "interface", ...TYPE_PARTS },
    "typealias_declaration associatedtype_declaration": { kind: "type", type: ">=", space: "any" },
    "function_declaration protocol_function_declaration": ROUTINE,
    "init_declaration deinit_declaration": { ...SPECIAL, flags: SymbolFlag.constructor },
    subscript_declaration: SPECIAL,
  },
  typeParameters: { type_parameter: { name: "type_identifier", bounds: "name" } },
  locals: { lambda_parameter: { name: "name:simple_identifier", type: "1" } },
  loops: { for_statement: { name: "item/**:simple_identifier", source: "collection" } },
  keywordArguments: { value_argument: { name: "name", value: "value" } },
  members: { navigation_expression: { object: "target", name: "suffix/suffix" } },
  assignments: { assignment: { target: "target/0", value: "result" } },
  wrappers: { "try_expression await_expression": { inner: "expr" }, postfix_expression: { inner: "target" } },
  casts: { as_expression: { type: -1 }, constructor_expression: { type: 0 } },
  names: "simple_identifier",
  self: "self_expression",
  super: "super_expression",
  scopes: "statements switch_entry catch_block",
  skipped: "value_argument_label",
  rules: {
    class_declaration: extension,
    "property_declaration protocol_property_declaration": property,
    call_expression: call,
    guard_statement: binding,
    "if_statement while_statement": local(binding),
    "lambda_literal computed_property willset_didset_block": local((walk, node) => walk.visitChildren(node)),
    // The `a` of `.a` is a member of whatever type is expected there.
    "pattern prefix_expression"(walk, node, use) {
      const name = walk.pick(node, "*:simple_identifier");
      const isMember = name && walk.facts.text[name.start - 1] === ".";
      if (!isMember) return binding(walk, node, use);
      walk.useMember(UNKNOWN, name, use);
      return walk.visitAround(node, [name]);
    },
    enum_entry(walk, node) {
      const names = walk.pickAll(node, "name");
      const flags = SymbolFlag.static | (names.length > 1 ? SymbolFlag.sharesStatement : 0);
      for (const name of names) {
        const symbol = addSymbol(walk, "constant", name, node);
        setBody(walk, symbol, node.field("raw_value"));
        symbol.flags = flags;
      }
      for (const type of walk.pickAll(node, "data_contents/name")) walk.type(type);
    },
    parameter(walk, node) {
      const [label, name = label] = walk.pickAll(node, "*:simple_identifier");
      const value = walk.pick(node, "+")?.fieldName === "default_value" ? node.sibling(1) : undefined;
      const term = walk.type(node.namedChildren.at(-1));
      const word = label ? walk.textOf(label) : "_";
      const passed = walk.textOf(node).endsWith("...") ? "rest" : word === "_" ? "position" : "keyword";
      walk.facts.addDefaultValue(value);
      addParameter(walk, { name: word, passed, optional: value && true }, term);
      if (name) walk.bindLocal(name, term);
    },
    import_declaration(walk, node) {
      const name = walk.pick(node, "identifier/0");
      const module =
        name && walk.facts.addImport({ start: node.start, end: node.end, specifier: walk.textOf(name) });
      if (module) walk.fileScope.fallbacks.push((query) => member(module, query.name));
    },
  },
  arrayTypes: { array_type: { element: 0 } },
  sameTypes: { "optional_type existential_type opaque_type": { inner: 0 } },
  types: { user_type: userType },
  attributes: "modifiers/attribute",
  modifiers: {
    private: "modifiers/*=private,fileprivate",
    static: "modifiers/*=static,class",
    async: "async",
  },
  implicitSelf: true,
  sharesNames: true,
  begin: (walk) => walk.fileScope.fallbacks.push(({ name }) => globalName(name)),
  isExport: (walk, { parent, owner, start, nameStart }) =>
    !parent &&
    owner === undefined &&
    !/\b(?:file)?private\b(?!\()/.test(walk.textOf({ start, end: nameStart })),
  // An extension in another module, or a conformance that one adds, may bring any member.
  unbound: (_, name) => firstOf([globalName(name), UNKNOWN]),
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
