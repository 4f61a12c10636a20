import { UNKNOWN } from "../../model/terms.ts";
import { instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { declare } from "../../syntax/walker/declarations.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { beginPackagedFile, importDotted } from "../../syntax/walker/dotted-imports.ts";
import { declareTypeParameter } from "../../syntax/walker/locals.ts";
import type { Rule } from "../../syntax/walker/rule.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import type { Walk } from "../../syntax/walker/walk.ts";

const TYPE: Omit<Declaration, "kind"> = {
  bases: "extend/type",
  space: "any",
  enter(walk, _, node) {
    for (const each of walk.pickAll(node, "class_parameters/class_parameter")) {
      walk.facts.addDefaultValue(each.field("default_value"));
      declare(walk, each, { kind: "field", type: "type", value: "default_value" });
    }
  },
};

/** In a pattern, a name in lower case binds. */
function bindPattern(walk: Walk, pattern: SyntaxNode | undefined): readonly SyntaxNode[] {
  const words = pattern ? walk.pickAll(pattern, ".:identifier|**:identifier") : [];
  const names = words.filter(
    (word) => /^[a-z_]/.test(walk.textOf(word)) && !word.parent?.type.startsWith("stable"),
  );
  for (const name of names) {
    const type = name.parent?.type === "typed_pattern" ? name.parent.field("type") : undefined;
    walk.bindLocal(name, walk.type(type));
    if (type) walk.passOver(type);
  }
  return names;
}

const importing: Rule = (walk, node) => {
  // `import a.B, c.D` holds several paths.
  let parts: SyntaxNode[] = [];
  for (const child of [...node.children, undefined]) {
    if (child?.type === "identifier") parts.push(child);
    else if (child?.isNamed) {
      for (const item of child.type === "namespace_selectors" ? child.namedChildren : [child]) {
        const name = item.type === "identifier" ? item : item.field("name");
        importDotted(walk, node, {
          parts: name ? [...parts, name] : parts,
          alias: item.field("alias"),
          isWildcard: !name,
        });
      }
      parts = [];
    } else if ((!child || child.type === ",") && parts.length > 0)
      importDotted(walk, node, { parts: parts.splice(0) });
  }
};

export const description: Description = {
  grammar: "scala",
  literals: "string interpolated_string",
  symbols: {
    "class_definition object_definition full_enum_case": { kind: "class", ...TYPE },
    trait_definition: { kind: "interface", ...TYPE },
    enum_definition: { kind: "enum", ...TYPE },
    simple_enum_case: { kind: "constant" },
    type_definition: { kind: "type", type: "type" },
    "function_definition function_declaration": { kind: "function", type: "return_type" },
    given_definition: { kind: "constant", type: "return_type" },
  },
  variables: {
    "val_definition var_definition": {
      when: "pattern:identifier",
      kind: "variable",
      name: "pattern",
      type: "type",
      value: "value",
    },
    "val_declaration var_declaration": { kind: "variable", type: "type" },
  },
  lambdas: { lambda_expression: { parameters: "parameters:identifier|parameters/*", body: -1 } },
  parameters: { "parameter binding": { value: "default_value" } },
  keywordArguments: { assignment_expression: { name: "left", value: "right" } },
  calls: {
    call_expression: { arguments: "arguments:arguments/*|arguments:block,case_block,colon_argument" },
    infix_expression: { when: "operator:identifier", object: "left", callee: "operator", arguments: "right" },
  },
  casts: { instance_expression: { type: "0:type_identifier,generic_type,stable_type_identifier" } },
  members: { field_expression: { object: "value", name: "field" } },
  assignments: { assignment_expression: {} },
  wrappers: { parenthesized_expression: {}, generic_function: { inner: "function" } },
  scopes: "for_expression extension_definition",
  skipped: "class_parameters",
  rules: {
    import_declaration: importing,
    // Each clause of a chain opens its package too.
    package_clause(walk, node) {
      const [name, body] = [node.field("name"), node.field("body")];
      const { module } = walk.facts;
      const outer = module.packageName;
      if (outer)
        walk.fileScope.fallbacks.push((query) => ({
          op: "member",
          of: walk.module(outer),
          name: query.name,
        }));
      if (name && !(outer && body)) module.packageName = [outer ?? [], walk.textOf(name)].flat().join(".");
      walk.visit(body);
    },
    identifier: (walk, node, use) => (walk.textOf(node) === "this" ? walk.self : walk.useName(node, use)),
    // What a block declares is local, also in the value of a field.
    "block indented_block": (walk, node) =>
      walk.inScope((region) => {
        if (!walk.isInRoutine) region.parameters = [];
        walk.visitChildren(node);
      }),
    // The members of `new T { … }` are not those of what holds it.
    template_body: (walk, node) =>
      node.parent?.type === "instance_expression"
        ? walk.inScope((region) => {
            region.fallbacks.push(() => UNKNOWN);
            walk.visitChildren(node);
          })
        : walk.visitChildren(node),
    case_clause: (walk, node) =>
      walk.inScope(() => walk.visitAround(node, bindPattern(walk, node.field("pattern")))),
    "val_definition var_definition enumerator": (walk, node) =>
      walk.visitAround(
        node,
        bindPattern(walk, node.field("pattern") ?? (node.namedChildren[1] && node.firstNamedChild)),
      ),
    type_parameters(walk, node) {
      const names = walk.pickAll(node, "name|*/name");
      for (const name of names) declareTypeParameter(walk, name);
      walk.visitAround(node, names);
    },
  },
  typeNames: "type_identifier",
  genericTypes: {
    generic_type: {
      type: "type",
      arguments: "type_arguments/*",
      containers: containerTypes({ lists: "Array List Seq Vector Set Iterable IndexedSeq", maps: "Map" }),
    },
  },
  types: {
    stable_type_identifier(walk, node, use) {
      const [outer, name] = node.namedChildren;
      const isPackage = outer && /^[a-z][\w.]*$/.test(walk.textOf(outer));
      return (
        name &&
        instance(
          walk.useMember(
            isPackage ? firstOf([walk.module(walk.textOf(outer)), UNKNOWN]) : walk.visit(outer),
            name,
            use,
          ),
        )
      );
    },
  },
  attributes: "annotation",
  modifiers: { private: "modifiers/access_modifier=private" },
  implicitSelf: true,
  begin: beginPackagedFile,
  // Package objects, givens and implicit classes bring names that no scope shows.
  unbound: (_, name) =>
    /^(?:Array|List|Seq|Vector|Set|Map)$/.test(name)
      ? globalName(name)
      : firstOf([globalName(name), UNKNOWN]),
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
