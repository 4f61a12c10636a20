import type { Span } from "../../base/positions.ts";
import { SymbolFlag } from "../../model/facts.ts";
import { member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { IMPORT } from "../../syntax/walker/rule.ts";
import { type Frame, Condition } from "./frame.ts";
import type { SourceFile } from "./source-file.ts";

/** Reads a value that is assigned or added to `__all__`. */
export function listExportedNames(value: SyntaxNode, { file }: Frame): void {
  if (!collectStrings(value, file, (file.listedNames ??= []))) file.listsComputedNames = true;
}

/** `__all__.append("a")` and `__all__.extend([...])` */
export function noteChangeOfExportedNames(call: SyntaxNode, frame: Frame): void {
  if (!frame.file.text.startsWith("__all__.", call.start)) return;
  const isAddition = /^__all__\.(?:append|extend)\(/.test(frame.file.textOf(call));
  const argument = call.field("arguments")?.firstNamedChild;
  if (argument && isAddition) listExportedNames(argument, frame);
}

/** Once the module is walked: flags what it exports, and makes the strings of `__all__` references. */
export function applyExportedNames(module: Frame): void {
  const { file } = module;
  const listed = new Set<string>();
  for (const span of file.listedNames ?? []) {
    const name = file.textOf(span);
    listed.add(name);
    // A package may list its submodules without importing them.
    const mayBeSubmodule = file.isPackage && !module.variables.has(name);
    file.under(mayBeSubmodule ? Condition.namesMayBeMissing : 0, () =>
      file.refer(span, module.scope.use(name, span.start), IMPORT),
    );
  }
  const isComplete = file.listedNames !== undefined && !file.listsComputedNames;
  if (isComplete) file.facts.module.wildcardNames = [...listed];
  for (const [name, { symbol, definitions }] of module.variables) {
    if (!listed.has(name) && (isComplete || name.startsWith("_"))) continue;
    if (symbol) symbol.flags |= SymbolFlag.exported;
    for (const term of definitions) if (term.op === "declared") term.symbol.flags |= SymbolFlag.exported;
  }
}

/** Makes references of the strings of `__slots__`, so that a renamed field keeps its slot. */
export function referToSlots(value: SyntaxNode, frame: Frame): void {
  const { file, ownerClass } = frame;
  const spans: Span[] = [];
  if (!collectStrings(value, file, spans)) frame.markDynamic();
  for (const span of spans) {
    const name = file.textOf(span);
    if (ownerClass && frame.variables.has(name)) file.refer(span, member(ownerClass.instance, name), IMPORT);
    else if (name !== "__weakref__" && name !== "__dict__") frame.markDynamic();
  }
}

/** Returns whether the value is made of nothing but literal names. */
function collectStrings(node: SyntaxNode, file: SourceFile, into: Span[]): boolean {
  if (
    ["list", "tuple", "expression_list", "parenthesized_expression", "binary_operator"].includes(node.type)
  ) {
    return node.namedChildren.map((item) => collectStrings(item, file, into)).every(Boolean);
  }
  const content = file.plainStringContent(node);
  if (!content || !/^\p{ID_Continue}+$/u.test(file.textOf(content))) return false;
  into.push(content);
  return true;
}
