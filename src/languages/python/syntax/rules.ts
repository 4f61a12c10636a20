import { slice } from "../../../base/positions.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import { KEYWORDS } from "../spelling.ts";

/** Why Python 3 refuses a node that the grammar accepts, if it does. */
export function problemOf(node: SyntaxNode, text: string): string | undefined {
  return RULES.get(node.type)?.(node, text) || undefined;
}

type Rule = (node: SyntaxNode, text: string) => string | false | undefined;

const RULES = new Map<string, Rule>(
  Object.entries({
    // The grammar takes a keyword for a name wherever that keyword cannot stand.
    identifier: (node, text) =>
      node.end - node.start <= "continue".length &&
      KEYWORDS.has(slice(text, node)) &&
      "a keyword cannot stand here",
    // `print >> log, x` and `print -1` are expressions too.
    print_statement: (node, text) =>
      !/^print\s*[-+*([>]/.test(slice(text, node)) && "print needs parentheses",
    exec_statement: () => "exec needs parentheses",
    comparison_operator: (node) => node.childOfType("<>") && "<> is written != in Python 3",
    integer: (node, text) =>
      /^0[0_]*[1-9][\d_]*$|[l_]$/i.test(slice(text, node)) && "invalid integer literal",
    string: problemOfString,
    list_splat: problemOfStar,
    concatenated_string: (node, text) =>
      new Set(node.children.map((part) => /^r?b/i.test(text.slice(part.start, part.start + 2)))).size > 1 &&
      "bytes and text cannot be joined",
    raise_statement: (node) =>
      (node.childOfType("expression_list") || node.firstNamedChild?.fieldName === "cause") &&
      "raise takes one exception",
    try_statement: problemOfTry,
    except_clause: (node) =>
      node.childOfType(",") &&
      node.childOfType("as_pattern") &&
      "several exception types need parentheses before as",
    parameters: problemOfParameters,
    lambda_parameters: problemOfParameters,
    argument_list: problemOfArguments,
    for_in_clause: (node) => node.childOfType(",") && "a generator or its tuple needs parentheses",
    import_statement: hasTrailingComma,
    import_from_statement: (node) =>
      hasTrailingComma(node) ||
      (node.fields("name").some((entry) => (entry.field("name") ?? entry).children.length > 1) &&
        "a dotted name cannot be imported from a module") ||
      (node.childOfType("wildcard_import") && enclosingScope(node) && "import * is allowed only in a module"),
    assignment: (node) =>
      (node.field("right")?.type === "augmented_assignment" ||
        (node.field("type") && (node.parent?.type === "assignment" || isSeveral(node.field("left"))))) &&
      "invalid assignment",
    augmented_assignment: (node) =>
      (isSeveral(node.field("left")) || node.field("right")?.type.endsWith("assignment")) &&
      "invalid assignment",
    named_expression: (node) =>
      ["expression_statement", "assignment", "return_statement", "keyword_argument"].includes(
        node.parent?.type ?? "",
      ) && ":= needs parentheses here",
    as_pattern: (node) =>
      !isWithin(node, /^(?:with_item|except_clause|case_pattern)$/) && "as cannot stand here",
    as_pattern_target: (node) =>
      !isTarget(node.firstNamedChild) && "only a name, attribute or item can be bound",
    delete_statement: (node) =>
      !isTarget(node.firstNamedChild) && "only a name, attribute or item can be deleted",
    return_statement: (node) =>
      enclosingScope(node)?.type !== "function_definition" && "return outside a function",
    yield: (node) =>
      (enclosingScope(node)?.type ?? "class_definition") === "class_definition" && "yield outside a function",
    await: problemOfAwait,
    nonlocal_statement: (node) => !enclosingScope(node) && "nonlocal outside a function",
    break_statement: (node) => !isInLoop(node) && "break outside a loop",
    continue_statement: (node) => !isInLoop(node) && "continue outside a loop",
  } satisfies Record<string, Rule>),
);

function problemOfString(node: SyntaxNode, text: string): string | false {
  const opening = slice(text, node.children[0] ?? node);
  if (!/^(?:u|r?[bft]?|[bft]r)["']/i.test(opening)) return "invalid string prefix or quote";
  if (/b/i.test(opening) && /\P{ASCII}/u.test(slice(text, node)))
    return "bytes can hold only ASCII characters";
  return false;
}

function problemOfStar(node: SyntaxNode, text: string): string | false {
  // The grammar binds the star of `*a.b() + c` to `a` alone.
  let outer = node.parent;
  while (outer?.start === node.start && /^(?:attribute|call|subscript|\w+_operator)$/.test(outer.type)) {
    outer = outer.parent;
  }
  const isAlone =
    /assignment$|_operator$|^(?:return|expression|if|while)_statement$/.test(outer?.type ?? "") &&
    !outer?.childOfType(",");
  return (isAlone || text[node.start + 1] === "*") && "a star cannot stand here";
}

function problemOfTry(node: SyntaxNode): string | false {
  const handlers = node.children.filter((child) => child.type === "except_clause");
  if (handlers.length === 0 && (node.childOfType("else_clause") || !node.childOfType("finally_clause"))) {
    return "expected except or finally";
  }
  return (
    handlers.slice(0, -1).some((handler) => handler.namedChildren.length === 1) &&
    "a bare except must come last"
  );
}

function problemOfParameters(list: SyntaxNode, text: string): string | false {
  const names = new Set<string>();
  let [hasDefault, hasStar, isClosed, needsName] = [false, false, false, false];
  for (const parameter of list.namedChildren) {
    const source = slice(text, parameter);
    if (isClosed) return "no parameter can follow **";
    if (source.startsWith("(")) return "a parameter cannot be a tuple";
    const [, stars = "", name = ""] = /^(\**)\s*([^\s:=]*)/.exec(source) ?? [];
    if (name !== "" && names.has(name)) return "duplicate parameter";
    if (stars === "*" ? hasStar : name === "/" && (hasStar || names.size === 0)) return "misplaced * or /";
    if (stars === "**" && needsName) break;
    const isOptional = parameter.type.endsWith("default_parameter");
    if (hasDefault && !isOptional && !hasStar && stars === "" && name !== "/") {
      return "a parameter without a default follows one with a default";
    }
    names.add(name);
    hasDefault ||= isOptional;
    hasStar ||= stars === "*";
    isClosed = stars === "**";
    needsName = source === "*";
  }
  return needsName && "a named parameter must follow a bare *";
}

function problemOfArguments(list: SyntaxNode, text: string): string | false {
  let keywords: Set<string> | undefined;
  let hasDictionary = false;
  if (list.children[1]?.type === ",") return "expected an argument";
  for (const argument of list.children) {
    if (!argument.isNamed) continue;
    if (argument.type === "keyword_argument") {
      const name = slice(text, argument.children[0] ?? argument);
      if (keywords?.has(name)) return "repeated keyword argument";
      (keywords ??= new Set()).add(name);
    } else if (argument.type === "dictionary_splat") hasDictionary = true;
    else if (hasDictionary || (keywords && text[argument.start] !== "*")) {
      return "a positional argument follows a keyword argument";
    }
  }
  return false;
}

/** At the top level it is left alone, since notebooks and some runners allow it. */
function problemOfAwait(node: SyntaxNode): string | false {
  const scope = enclosingScope(node);
  if (!scope || scope.children[0]?.type === "async") return false;
  return !isWithin(node, /^generator_expression$/) && "await outside an async function";
}

function hasTrailingComma(node: SyntaxNode): string | false {
  return node.children.at(-1)?.type === "," && "a trailing comma needs parentheses";
}

function isSeveral(target: SyntaxNode | undefined): boolean {
  return (
    target?.type === "list_pattern" || (target?.childOfType(",") !== undefined && target.type !== "subscript")
  );
}

function isTarget(node: SyntaxNode | undefined): boolean {
  if (!node || ["identifier", "attribute", "subscript"].includes(node.type)) return true;
  const isGroup = ["tuple", "list", "expression_list", "parenthesized_expression", "list_splat"].includes(
    node.type,
  );
  return isGroup && node.namedChildren.every(isTarget);
}

/** Whether an expression lies in a node of such a type, within its own statement. */
function isWithin(node: SyntaxNode, types: RegExp): boolean {
  for (let outer = node.parent; outer && outer.type !== "block"; outer = outer.parent) {
    if (types.test(outer.type)) return true;
  }
  return false;
}

function isScopeBody(node: SyntaxNode): boolean {
  const type = node.fieldName === "body" ? node.parent?.type : undefined;
  return type === "function_definition" || type === "class_definition" || type === "lambda";
}

function enclosingScope(node: SyntaxNode): SyntaxNode | undefined {
  let inner: SyntaxNode | undefined = node;
  while (inner && !isScopeBody(inner)) inner = inner.parent;
  return inner?.parent;
}

function isInLoop(node: SyntaxNode): boolean {
  for (let inner: SyntaxNode | undefined = node; inner && !isScopeBody(inner); inner = inner.parent) {
    const type = inner.fieldName === "body" ? inner.parent?.type : undefined;
    if (type === "for_statement" || type === "while_statement") return true;
  }
  return false;
}
