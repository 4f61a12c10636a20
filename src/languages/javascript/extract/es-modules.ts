import type {
  ExportAllDeclaration,
  ExportDefaultDeclaration,
  ExportNamedDeclaration,
  ImportDeclaration,
  ModuleExportName,
  TSExportAssignment,
} from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { SymbolFlag } from "../../../model/facts.ts";
import { type Draft, type SymbolDraft, declared } from "../../../syntax/drafts.ts";
import { type Context, type Name, addReference, addSymbol } from "./context.ts";
import { defaultName, walkDeclaration } from "./declarations.ts";
import { defineValue } from "./objects.ts";
import { dottedName } from "./syntax.ts";
import { walkTypeName } from "./types.ts";
import { allOf } from "./values.ts";
import type { Declared } from "./variables.ts";

export function walkImport(node: ImportDeclaration, context: Context): void {
  const { start, end } = node;
  const { facts } = context.file;
  const specifier = node.source.value;
  if (node.specifiers.length === 0) facts.addImport({ start, end, specifier });
  for (const item of node.specifiers) {
    const isNamed = item.type === "ImportSpecifier";
    const imported = isNamed ? nameOf(item.imported) : item.local;
    const name = isNamed ? imported.name : item.type === "ImportDefaultSpecifier" ? "default" : undefined;
    const typeOnly = node.importKind === "type" || (isNamed && item.importKind === "type") || undefined;
    const term = facts.addImport({
      start,
      end,
      specifier,
      name,
      orModule: name === "default" || undefined,
      typeOnly,
    });
    context.scope.bind(item.local.name, { term, asType: { ...term, typeName: item.local.name } });
    if (name !== undefined) addReference(context, "import", imported.name, imported.start, term);
    // As with a default import, the local name may be the symbol's own.
    if (isNamed && name === "default")
      addReference(context, "import", item.local.name, item.local.start, term);
  }
}

/** How a declaration is placed that stands alone, or after `export`. */
export function placeOf(range: Span, context: Context, saysExport: boolean): Declared {
  const { container, file } = context;
  const isExported = saysExport || (container?.exportsAll === true && container.scope === context.scope);
  return {
    range,
    flags: isExported ? SymbolFlag.exported : 0,
    onBound:
      isExported && !container?.namespace ? (name, term) => file.facts.addExport(name, term) : undefined,
  };
}

export function walkNamedExport(node: ExportNamedDeclaration, context: Context): void {
  if (node.declaration) return walkDeclaration(node.declaration, context, placeOf(node, context, true));
  const { start, end, source } = node;
  for (const item of node.specifiers) {
    const { name, start: nameStart } = nameOf(item.local);
    const typeOnly = node.exportKind === "type" || item.exportKind === "type" || undefined;
    const term = source
      ? context.file.facts.addImport({
          start,
          end,
          specifier: source.value,
          name,
          orModule: name === "default" || undefined,
          typeOnly,
        })
      : context.scope.use(name, nameStart, "any");
    addReference(context, "import", name, nameStart, term);
    const exported = nameOf(item.exported);
    // In `export { default as Button }`, importers use what may be the symbol's own name.
    if (name === "default" && exported.name !== name)
      addReference(context, "import", exported.name, exported.start, term);
    addExport(exported, term, item, context);
  }
}

export function walkExportAll(node: ExportAllDeclaration, context: Context): void {
  const { start, end, exported } = node;
  const namespace = context.container?.namespace;
  const term = context.file.facts.addImport({
    start,
    end,
    specifier: node.source.value,
    wildcard: exported || namespace ? undefined : "export",
    typeOnly: node.exportKind === "type" || undefined,
  });
  if (exported) addExport(nameOf(exported), term, node, context);
  else if (namespace) addHeld(namespace, term);
}

export function walkDefaultExport(node: ExportDefaultDeclaration, context: Context): void {
  const { declaration } = node;
  const name = defaultName({ range: node }, context);
  const onBound = (_: string, term: Draft): void => addExport(name, term, node, context);
  const flags = SymbolFlag.exported;
  switch (declaration.type) {
    case "FunctionDeclaration":
    case "TSDeclareFunction":
    case "ClassDeclaration":
    case "TSInterfaceDeclaration":
      return walkDeclaration(declaration, context, { range: node, flags, onBound });
    case "Identifier":
      return onBound(name.name, walkTypeName(declaration, context, "import", "any"));
    default: {
      const symbol = defineValue(context, { name, range: node, flags, kind: "constant" }, declaration);
      if (!context.container?.namespace) onBound(name.name, declared(symbol));
    }
  }
}

/** `export = value` */
export function walkExportAssignment(node: TSExportAssignment, context: Context): void {
  const { expression } = node;
  const name = { name: "module.exports", start: node.start };
  const term = dottedName(expression)
    ? walkTypeName(expression, context, "import", "any")
    : declared(
        defineValue(context, { name, range: node, flags: SymbolFlag.exported, kind: "constant" }, expression),
      );
  if (term.op === "name") context.file.exportedNames.push(term);
  const namespace = context.container?.namespace;
  if (namespace) addHeld(namespace, term);
  else context.file.facts.module.value = term;
}

/** A namespace has no list of exports, so there a new name for something is a symbol that holds it. */
function addExport(name: Name, term: Draft, range: Span, context: Context): void {
  if (term.op === "name") context.file.exportedNames.push(term);
  if (!context.container?.namespace) return context.file.facts.addExport(name.name, term);
  const own = context.scope.own(name.name)?.some((binding) => binding.term.op === "declared");
  if (own && term.op === "name" && term.name === name.name) return;
  addSymbol(context, "constant", name, range, SymbolFlag.exported | SymbolFlag.sharesStatement).holds = term;
}

function addHeld(namespace: SymbolDraft, term: Draft): void {
  namespace.holds = allOf(namespace.holds ? [namespace.holds, term] : [term]);
}

function nameOf(node: ModuleExportName): Name {
  return node.type === "Identifier" ? node : { name: node.value, start: node.start + 1 };
}
