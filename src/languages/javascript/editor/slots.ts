import type {
  ArrowFunctionExpression,
  Class,
  Function as FunctionNode,
  Node,
  TSMethodSignature,
} from "oxc-parser";
import { PleatError } from "../../../base/errors.ts";
import { type Span, contains, slice } from "../../../base/positions.ts";
import type { EditSource, Part, Slot } from "../../../model/editor.ts";
import { type SymbolFact, hasFlag, isRoutineKind } from "../../../model/facts.ts";
import {
  BLOCK_DOC,
  affixedSlot,
  decoratorSlot,
  docCommentSlot,
  isEnclosed,
  listSlot,
  modifierSlot,
} from "../../../syntax/editing/slots.ts";
import { emptySpanAt, indentCode, skipBlanksBack, skipTrivia } from "../../../syntax/editing/text-edits.ts";
import { dialectOf, parseSource } from "../parse.ts";
import { literalSpans, nodesAround, programOf } from "./tree.ts";

export type Routine = FunctionNode | ArrowFunctionExpression | TSMethodSignature;

const DECLARATION_MODIFIERS = ["export", "default", "declare", "abstract", "async"];
const MEMBER_MODIFIERS = [
  "public",
  "protected",
  "private",
  "declare",
  "static",
  "abstract",
  "override",
  "readonly",
  "async",
  "accessor",
];

export function slot(source: EditSource, symbol: SymbolFact, part: Part): Slot | undefined {
  const isTyped = dialectOf(source.path) !== "jsx";
  const routine = isRoutineKind(symbol.kind) ? routineOf(source, symbol) : undefined;
  switch (part) {
    case "docstring":
      return docCommentSlot(source, symbol, BLOCK_DOC);
    case "decorators":
      return ["class", "method", "field"].includes(symbol.kind)
        ? decoratorSlot(source, symbol, "@")
        : undefined;
    case "modifiers":
      return statementOf(source, symbol) ? undefined : modifiersSlot(source, symbol, routine);
    case "parameters":
      return routine && listSlot(parametersOf(source, routine));
    case "return_type":
      if (!isTyped) return undefined;
      return routine ? returnTypeSlot(source, routine) : annotationSlot(source, symbol);
    case "bases":
      return basesSlot(source, symbol);
    case "value":
      return valueSlot(source, symbol, routine);
    case "body":
      return routine?.type === "ArrowFunctionExpression" && routine.expression
        ? expressionBodySlot(source, routine.body)
        : undefined;
    default:
      return undefined;
  }
}

export function memberSeparator(source: EditSource, { body, kind }: SymbolFact): string | undefined {
  if (kind === "enum") return ",";
  const node = body && nodesAround(programOf(source.text, source.path), body).at(-1);
  return node?.type === "ObjectExpression" ? "," : undefined;
}

export function statementOf(source: EditSource, symbol: SymbolFact): Span | undefined {
  if (!hasFlag(symbol, "sharesStatement")) return undefined;
  const around = nodesAround(programOf(source.text, source.path), symbol);
  const at = around.findLastIndex(({ type }) => type === "VariableDeclaration");
  const statement = around[at - 1]?.type === "ExportNamedDeclaration" ? around[at - 1] : around[at];
  return statement && statement.start < symbol.start
    ? { start: statement.start, end: statement.end }
    : undefined;
}

function aroundName({ text, path }: EditSource, { nameStart }: SymbolFact): Node[] {
  return nodesAround(programOf(text, path), { start: nameStart, end: nameStart + 1 });
}

/** Of overloads, the implementation, or else the last. */
function routineOf({ text, path }: EditSource, symbol: SymbolFact): Routine | undefined {
  const end = symbol.body ?? { start: symbol.header.end - 1, end: symbol.header.end };
  const routines = nodesAround(programOf(text, path), end).filter(
    (node): node is Routine =>
      "params" in node &&
      Array.isArray(node.params) &&
      node.type !== "TSTypeParameterDeclaration" &&
      node.type !== "TSTypeParameterInstantiation" &&
      contains(symbol, node),
  );
  return symbol.body
    ? routines.findLast((node) => "body" in node && node.body?.start === end.start)
    : routines[0];
}

/** With their parentheses, where there are any. */
export function parametersOf({ text, facts }: EditSource, routine: Routine): Span {
  const [first] = routine.params;
  const name = routine.type === "TSMethodSignature" ? routine.key : routine.id;
  let start = routine.typeParameters?.end ?? name?.end ?? routine.start;
  while (text[start] !== "(" && start < (first?.start ?? routine.end))
    start =
      skipTrivia(text, start, facts.comments) > start ? skipTrivia(text, start, facts.comments) : start + 1;
  if (first && (text[start] !== "(" || start === first.start)) return { start: first.start, end: first.end };
  let end = skipTrivia(text, routine.params.at(-1)?.end ?? start + 1, facts.comments);
  if (text[end] === ",") end = skipTrivia(text, end + 1, facts.comments);
  return { start, end: end + 1 };
}

function returnTypeSlot(source: EditSource, routine: Routine): Slot {
  const parameters = parametersOf(source, routine);
  const typed = affixedSlot({ start: parameters.end, end: routine.returnType?.end ?? parameters.end }, ": ");
  const written = slice(source.text, parameters);
  if (written.startsWith("(")) return typed;
  return { ...parameters, fill: (value) => (value === "" ? written : `(${written})${typed.fill(value)}`) };
}

/** A variable's or field's type. */
function annotationSlot(source: EditSource, symbol: SymbolFact): Slot | undefined {
  const declaration = declarationOf(source, symbol);
  if (!declaration || declaration.type === "TSEnumMember") return undefined;
  const typed = declaration.type === "VariableDeclarator" ? declaration.id : declaration;
  const annotation = "typeAnnotation" in typed ? typed.typeAnnotation : undefined;
  return affixedSlot(annotation ?? emptySpanAt(symbol.header.end), ": ");
}

/** The variable, field or enum member that the symbol is, unless it is a part of a pattern. */
function declarationOf(source: EditSource, symbol: SymbolFact): Node | undefined {
  const node = aroundName(source, symbol).at(-2);
  const types = [
    "VariableDeclarator",
    "PropertyDefinition",
    "TSAbstractPropertyDefinition",
    "AccessorProperty",
    "TSPropertySignature",
    "TSEnumMember",
  ];
  return node && types.includes(node.type) ? node : undefined;
}

function valueSlot(source: EditSource, symbol: SymbolFact, routine: Routine | undefined): Slot | undefined {
  const node = aroundName(source, symbol).at(-2);
  const value =
    node?.type === "VariableDeclarator"
      ? node.init
      : node?.type === "PropertyDefinition" ||
          (node?.type === "Property" && !node.method && !node.shorthand && node.kind === "init")
        ? node.value
        : undefined;
  if (value) return affixedSlot(value, "");
  const canHold =
    !routine && !symbol.body && node?.type !== "TSPropertySignature" && declarationOf(source, symbol);
  return canHold ? affixedSlot(emptySpanAt(symbol.header.end), " = ") : undefined;
}

/** For a function that a variable or field holds, `async` goes after the `=`. */
function modifiersSlot(
  source: EditSource,
  symbol: SymbolFact,
  routine: Routine | undefined,
): Slot | undefined {
  const { text } = source;
  const { header, nameStart, kind } = symbol;
  if (kind === "test" || (symbol.parameterLists?.length ?? 0) > 1) return undefined;
  const isMember = kind === "method" || kind === "field";
  const words = modifierSlot(
    text,
    header.start,
    isMember ? MEMBER_MODIFIERS : DECLARATION_MODIFIERS,
    symbol.name === "default" ? header.end : nameStart,
  );
  const isHeld = routine && routine.start > nameStart && /[=:(]/.test(text.slice(nameStart, routine.start));
  if (!isHeld) return words;
  const between = text.slice(words.end, routine.start);
  return {
    start: words.start,
    end: modifierSlot(text, routine.start, ["async"], routine.end).end,
    fill: (value) =>
      words.fill(value.replace(/\basync\b/, "")) +
      between.replaceAll("\r", "") +
      (/\basync\b/.test(value) ? "async " : ""),
  };
}

/** `A`, or the clauses in full: `extends A implements B`. A value without a keyword keeps `implements`. */
function basesSlot(source: EditSource, symbol: SymbolFact): Slot | undefined {
  const { text, path, facts } = source;
  const node = symbol.body && nodesAround(programOf(text, path), symbol.body).at(-2);
  if (!node || !["ClassDeclaration", "ClassExpression", "TSInterfaceDeclaration"].includes(node.type))
    return undefined;
  const { id, typeParameters, body, implements: implemented } = node as Class;
  const keyword = (): number =>
    text.indexOf("class", (node as Class).decorators.at(-1)?.end ?? node.start) + "class".length;
  const start = typeParameters?.end ?? id?.end ?? keyword();
  const end = Math.max(
    start,
    facts.comments.some((comment) => contains({ start, end: body.start }, comment))
      ? body.start
      : skipBlanksBack(text, body.start),
  );
  const [firstImplemented] = implemented ?? [];
  const kept = firstImplemented
    ? ` implements ${text.slice(firstImplemented.start, implemented?.at(-1)?.end)}`
    : "";
  return {
    start,
    end,
    fill(value) {
      if (value === "") return "";
      const clauses = /^(?:extends|implements)\b/.test(value) ? value : `extends ${value}`;
      if (node.type !== "TSInterfaceDeclaration" && /^extends [\w$.]+, /.test(clauses))
        throw new PleatError("INVALID_INPUT", 'A class extends one base. Write "extends A implements B".');
      return ` ${clauses}${clauses === value || /\bimplements\b/.test(value) ? "" : kept}`;
    },
  };
}

/** Statements that take the place of an arrow's expression get braces. */
function expressionBodySlot({ path, indentUnit }: EditSource, body: Span): Slot {
  return {
    start: body.start,
    end: body.end,
    fill(value) {
      const expression = value.replace(/;$/, "");
      if (isEnclosed(value, "{", "}")) return value;
      if (parseSource(`async () => (${expression}\n)`, path).errors.length === 0) return expression;
      const block = (code: string): string => `{\n${code}\n}`;
      const opening = "async () => {\n";
      return block(
        indentCode(value, indentUnit, literalSpans(`${opening}${value}\n}`, path), opening.length),
      );
    },
  };
}
