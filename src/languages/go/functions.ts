import { SymbolFlag } from "../../model/facts.ts";
import type { Draft, SymbolDraft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { isTestName } from "./names.ts";
import { variablesOf, visitSignature } from "./types.ts";
import type { Walk } from "./walk.ts";

/** Adds the symbol of a function or method, and visits nothing yet. */
export function declareFunction(walk: Walk, node: SyntaxNode): SymbolDraft | undefined {
  const name = node.field("name");
  if (!name || name.start === name.end) return undefined;
  const isTest = walk.isTestFile && isTestName(walk.textOf(name));
  const plainKind = isTest ? "test" : "function";
  const symbol = walk.addSymbol(node.type === "method_declaration" ? "method" : plainKind, name, node);
  const receiver = receiverType(node);
  if (receiver) symbol.owner = walk.textOf(receiver.field("type") ?? receiver);
  const body = node.field("body");
  if (body) walk.setBody(symbol, body);
  else symbol.flags |= SymbolFlag.declaration;
  return symbol;
}

/** Visits a function, method or function literal, and returns what calling it gives. */
export function visitFunction(walk: Walk, node: SyntaxNode, symbol?: SymbolDraft): Draft {
  return walk.inScope(() => {
    // In a receiver, `Stack[T]` declares `T`.
    for (const name of receiverType(node)?.field("type_arguments")?.namedChildren ?? [])
      walk.bindLocal(name, UNKNOWN, "type");
    const receiver = variablesOf(walk, node.field("receiver"));
    const { parameters, returns, variables } = visitSignature(walk, node);
    if (symbol) {
      symbol.parameterLists = [parameters];
      if (node.field("result")) symbol.returns = returns;
    }
    for (const { name, value } of [...receiver, ...variables]) if (name) walk.bindLocal(name, value);
    // The body's outermost block shares the scope of the parameters.
    for (const child of node.field("body")?.children ?? []) walk.visit.statement(walk, child);
    return returns;
  }, symbol);
}

/** The `T` or `T[U]` of a method's receiver. */
function receiverType(method: SyntaxNode): SyntaxNode | undefined {
  let type = method.field("receiver")?.firstNamedChild?.field("type");
  while (type?.type === "pointer_type" || type?.type === "parenthesized_type") type = type.firstNamedChild;
  return type;
}
