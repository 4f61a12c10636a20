// Every place where a file names a module, and its lists of exports.
import type { ModuleExportName, Node } from "oxc-parser";
import { type Span, contains } from "../../../base/positions.ts";
import type { WrittenImport } from "../../../model/moving.ts";
import { spanOf } from "../../../syntax/drafts.ts";
import { leadingStatements } from "./imports.ts";
import { nodesIn, programOf } from "./tree.ts";

/** Calls whose first argument is a module. */
const LOADER =
  /^(?:require(?:\.resolve)?|import\.meta\.resolve|(?:vi|jest|mock)\.(?:(?:do|set|unstable_)?(?:[mM]ock(?:Module)?|[uU]nmock)|(?:import|require)(?:Actual|Mock)|createMockFromModule|module))$/;
const IN_COMMENT = /(?:\bimport\(|@import\b[^"']*|<reference\s+path=)["']([^"'\n]+)["']/dg;

type Item = Span & Partial<WrittenImport>;

export function importsIn(text: string, path: string): WrittenImport[] {
  const program = programOf(text, path);
  const leading = leadingStatements(text, program.body);
  const found = new Map<number, WrittenImport[]>();
  const add = (statement: Span, source: Node | null | undefined, items: readonly Item[]): void => {
    const isString = source?.type === "Literal" && typeof source.value === "string";
    // The first to claim a specifier knows most about it.
    if ((source !== null && !isString) || found.has((source ?? statement).start)) return;
    const specifierSpan = source ? { start: source.start + 1, end: source.end - 1 } : undefined;
    const shared = {
      specifier: specifierSpan ? text.slice(specifierSpan.start, specifierSpan.end) : "",
      specifierSpan,
      statement: { start: statement.start, end: statement.end },
      isLeading: leading.some((node) => contains(node, statement)),
      role: "mentions" as const,
    };
    const all = items.length > 0 ? items : [shared.statement];
    found.set(
      (source ?? statement).start,
      all.map((item) => ({ ...shared, ...item })),
    );
  };
  const hasJsx = /<\/|\/>/.test(text) && !path.endsWith("ts");

  for (const [node, parent] of nodesIn(program)) {
    if (node.type === "ImportDeclaration") {
      const head = text.slice(0, node.source.start);
      const brackets = { start: head.indexOf("{", node.start), end: head.lastIndexOf("}") + 1 };
      const items = node.specifiers.map((item): Item => {
        const isNamed = item.type === "ImportSpecifier";
        return {
          ...spanOf(item),
          name: isNamed
            ? nameOf(item.imported)
            : item.type === "ImportDefaultSpecifier"
              ? "default"
              : undefined,
          local: item.local.name,
          role: "binds",
          brackets: isNamed ? brackets : undefined,
          isAliased: true,
          isTypeOnly: node.importKind === "type" || (isNamed && item.importKind === "type"),
          // Markup may be compiled to calls of it.
          isKept: hasJsx && /^(?:React|h|jsx|Fragment)$/.test(item.local.name),
          form:
            node.attributes.length > 0 ? text.slice(node.source.end, node.end).replace(/;$/, "") : undefined,
        };
      });
      add(node, node.source, items);
    } else if (node.type === "ExportNamedDeclaration" && node.specifiers.length > 0 && parent === program) {
      const items = node.specifiers.map((item): Item => ({
        ...spanOf(item),
        name: nameOf(item.local),
        local: nameOf(item.exported),
        role: node.source ? "passesOn" : "lists",
        isTypeOnly: node.exportKind === "type" || item.exportKind === "type",
      }));
      add(node, node.source, items);
    } else if (node.type === "ExportAllDeclaration") {
      const taken = node.exported ? { local: nameOf(node.exported) } : { name: "*" };
      add(node, node.source, [
        { ...spanOf(node), ...taken, role: "passesOn", isTypeOnly: node.exportKind === "type" },
      ]);
    } else if (node.type === "ExportDefaultDeclaration" && node.declaration.type === "Identifier")
      add(node, null, [{ ...spanOf(node), name: node.declaration.name, local: "default", role: "lists" }]);
    else if (node.type === "ExpressionStatement" && parent === program) {
      const items = commonJsExports(text, node.expression);
      if (items.length > 0) add(node, null, items);
    } else if (node.type === "VariableDeclaration" && node.declarations.length === 1) {
      const [{ id, init }] = node.declarations as [(typeof node.declarations)[number]];
      const form = init?.type === "AwaitExpression" ? "await import" : "require";
      const items = id.type === "Identifier" ? [{ ...spanOf(id), local: id.name }] : propertiesOf(id);
      if (
        init &&
        items.length > 0 &&
        (form !== "require" || init.type === "AwaitExpression" || isRequire(text, init))
      )
        add(
          node,
          loadedBy(text, init),
          items.map((item) => ({ ...item, role: "binds", form, isAliased: true })),
        );
    } else if (node.type === "MemberExpression" && node.property.type === "Identifier" && !node.computed) {
      if (isRequire(text, node.object))
        add(node, loadedBy(text, node.object), [{ ...spanOf(node), name: node.property.name }]);
    } else if (node.type === "TSImportType") {
      const name = node.qualifier
        ? /^[\w$]+/.exec(text.slice(node.qualifier.start, node.qualifier.end))?.[0]
        : undefined;
      add(node, node.source, [{ ...spanOf(node), name, isTypeOnly: true }]);
    } else if (node.type === "TSExternalModuleReference") add(node, node.expression, []);
    else if (node.type === "TSModuleDeclaration") add(node.id, node.id, []);
    else if (node.type !== "AwaitExpression") add(node, loadedBy(text, node), []);
  }
  for (const match of text.matchAll(IN_COMMENT)) {
    const [start, end] = match.indices?.[1] ?? [0, 0];
    const isInComment = /^\s*(?:\/?\*|\/\/\/)|\/\*\*/.test(
      text.slice(text.lastIndexOf("\n", start) + 1, start),
    );
    const literal = { type: "Literal", value: "", start: start - 1, end: end + 1 } as Node;
    const name = /^["']\)\.([\w$]+)/.exec(text.slice(end, end + 200))?.[1];
    if (isInComment) add(literal, literal, [{ start, end, name, isTypeOnly: true }]);
  }
  return [...found.values()].flat().sort((a, b) => a.start - b.start);
}

function isRequire(text: string, node: Node): boolean {
  return node.type === "CallExpression" && text.slice(node.callee.start, node.callee.end) === "require";
}

/** The argument that names a module or a file. */
function loadedBy(text: string, node: Node): Node | undefined {
  if (node.type === "AwaitExpression")
    return node.argument.type === "ImportExpression" ? node.argument.source : undefined;
  if (node.type === "ImportExpression") return node.source;
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return undefined;
  const [first, second] = node.arguments;
  const isUrl =
    second?.type === "MemberExpression" && text.slice(second.start, second.end) === "import.meta.url";
  const isLoader =
    node.callee.end - node.callee.start < 40 && LOADER.test(text.slice(node.callee.start, node.callee.end));
  return isUrl || isLoader ? first : undefined;
}

/** The `a` and `b: c` of a pattern or an object, if it holds nothing else. */
function propertiesOf(node: Node, isLenient = false): Item[] {
  if (node.type !== "ObjectPattern" && node.type !== "ObjectExpression") return [];
  const items = node.properties.flatMap((each) =>
    each.type === "Property" &&
    !each.computed &&
    each.key.type === "Identifier" &&
    each.value.type === "Identifier"
      ? { ...spanOf(each), name: each.key.name, local: each.value.name }
      : [],
  );
  return isLenient || items.length === node.properties.length ? items : [];
}

/** `module.exports = { a }` and `exports.a = a` */
function commonJsExports(text: string, node: Node): Item[] {
  if (node.type !== "AssignmentExpression") return [];
  const match = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(text.slice(node.left.start, node.left.end));
  if (match?.[1] !== undefined && node.right.type === "Identifier")
    return [{ ...spanOf(node), name: node.right.name, local: match[1], role: "lists" }];
  if (match?.[0] !== "module.exports") return [];
  return propertiesOf(node.right, true).map(({ name, local, ...span }) => ({
    ...span,
    name: local,
    local: name,
    role: "lists",
    mayBeEmpty: true,
  }));
}

function nameOf(node: ModuleExportName): string {
  return node.type === "Identifier" ? node.name : node.value;
}
