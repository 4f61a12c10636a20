import { wordSet } from "../../base/text.ts";
import { PleatError } from "../../base/errors.ts";
import { type Span, isFirstOnLine, lineEndAt, slice } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot, TextEdit } from "../../model/editor.ts";
import type { SymbolFact } from "../../model/facts.ts";
import { type Ranked, placeImports } from "../editing/import-order.ts";
import { decoratorSlot, listSlot, modifierSlot } from "../editing/slots.ts";
import { declarationOf, nodesOfType } from "../editing/syntax-tree.ts";
import { emptySpanAt, indentAt, insertion, linesAfter, linesBefore } from "../editing/text-edits.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { type Parse, loadGrammar } from "../tree-sitter.ts";
import type { Description, ParsedFile } from "./description.ts";
import { select } from "./selectors.ts";

/** Finds one part of a symbol, whose declaration is `node`. */
export type SlotRule = (node: SyntaxNode, source: EditSource, symbol: SymbolFact) => Slot | undefined;

/** An editor as tables. The lists of node types are separated by white space. */
export interface EditingRules {
  readonly grammar: string;
  parse(parse: Parse, text: string): ParsedFile;
  readonly literals: string;
  /** The nodes that hold a symbol's name. */
  readonly declarations: string;
  readonly slots: Partial<Record<Part, SlotRule>>;
  memberSeparator?(parent: SyntaxNode): string | undefined;
  readonly imports: ImportRules;
}

export interface ImportRules {
  readonly type: string;
  readonly example: string;
  /** The node among whose children the file's imports stand. By default the root. */
  holder?(root: SyntaxNode): SyntaxNode;
  /** The nodes that a first import must come after. */
  readonly preamble: string;
  /** Where the custom is to keep imports in order. */
  readonly rankOf?: (statement: string) => Ranked;
  /** The edits that make the file import what `added` does, where it need not become a line of its own. */
  merge?(
    text: string,
    present: readonly SyntaxNode[],
    addedText: string,
    added: SyntaxNode,
  ): TextEdit[] | undefined;
}

/** For a language whose symbols have only the parts that their facts show: a name, a body and a value. */
export async function loadPlainEditor(description: Description, indentUnit = "    "): Promise<Editor> {
  const parse = await loadGrammar(description.grammar, description.comments);
  const literals = wordSet(description.literals ?? "");
  return {
    indentUnit,
    literalSpans: (text, path) =>
      nodesOfType([(description.parse?.(parse, text, path) ?? parse(text)).root], literals),
    slot: () => undefined,
    addImport() {
      throw new PleatError("INVALID_INPUT", "ADD_IMPORT is not known in this language. Use REPLACE_TEXT.");
    },
  };
}

export async function loadTableEditor(rules: EditingRules): Promise<Editor> {
  const parseGrammar = await loadGrammar(rules.grammar);
  const parse = (text: string): ParsedFile => rules.parse(parseGrammar, text);
  const [literals, declarations] = [wordSet(rules.literals), wordSet(rules.declarations)];
  const nodeOf = ({ text }: EditSource, symbol: SymbolFact): SyntaxNode | undefined =>
    declarationOf([parse(text).root], symbol, declarations);
  return {
    indentUnit: "    ",
    literalSpans: (text) => nodesOfType([parse(text).root], literals),
    slot(source, symbol, part) {
      const rule = rules.slots[part];
      const node = rule && nodeOf(source, symbol);
      const slot = node && rule(node, source, symbol);
      if (slot?.start !== symbol.end) return slot;
      // Text that is only added behind a symbol would count as a neighbour that runs into it.
      const last = source.text.charAt(symbol.end - 1);
      return { start: symbol.end - 1, end: slot.end, fill: (value) => last + slot.fill(value) };
    },
    memberSeparator(source, parent) {
      const node = nodeOf(source, parent);
      return node && rules.memberSeparator?.(node);
    },
    addImport: (source, statement) => addImport(rules.imports, parse, source, statement),
  };
}

function addImport(
  rules: ImportRules,
  parse: (text: string) => ParsedFile,
  { text, facts }: EditSource,
  statement: string,
): TextEdit[] {
  const written = statement.trim().replace(/(?<!;)$/, ";");
  const { root: given, errors } = parse(written);
  if (
    errors.length > 0 ||
    given.children.length === 0 ||
    given.children.some(({ type }) => type !== rules.type)
  )
    throw new PleatError("INVALID_INPUT", `ADD_IMPORT takes import statements, such as: ${rules.example}`);

  const { root } = parse(text);
  const { children } = rules.holder?.(root) ?? root;
  const present = children.filter(({ type }) => type === rules.type);
  const compact = (code: string): string => code.replace(/\s+/g, "");
  const known = new Set(present.map((node) => compact(slice(text, node))));
  const edits: TextEdit[] = [];
  const lines: string[] = [];
  for (const added of given.children) {
    const line = slice(written, added);
    if (known.has(compact(line))) continue;
    known.add(compact(line));
    const merged = rules.merge?.(text, present, written, added);
    if (merged) edits.push(...merged);
    else lines.push(line);
  }
  if (lines.length === 0) return edits;

  const preamble = wordSet(rules.preamble);
  const first = present[0];
  const { rankOf } = rules;
  if (first && rankOf && present.every(({ start }) => isFirstOnLine(text, start))) {
    const ranked = present.map(({ start, end }) => ({ start, end, ...rankOf(text.slice(start, end)) }));
    return placeImports(
      text,
      ranked,
      lines.map((line) => ({ line, ...rankOf(line) })),
      true,
    );
  }
  if (first) {
    // The first run of imports, as a later one may stand far down the file.
    const next = children.find(
      (node) =>
        node.start > first.start && node.type.search(/attribute|preproc/) < 0 && node.type !== rules.type,
    );
    const last = present.findLast((node) => node.start < (next?.start ?? Infinity)) ?? first;
    const indent = indentAt(text, last.start);
    return [...edits, afterStatement(text, last, lines.map((line) => indent + line).join("\n"))];
  }
  const head = children.findLast(({ type }) => preamble.has(type));
  if (head) return [afterStatement(text, head, `\n${lines.join("\n")}`)];
  const code = children[0]?.start ?? text.length;
  const symbol = facts.symbols[0];
  const doc = symbol?.start === code ? symbol.doc : undefined;
  // A comment about the whole file stays at its top.
  const isOwnDoc = doc && !/^\/[/*]!|copyright|licen[cs]e/i.test(slice(text, doc));
  return [linesBefore(text, isOwnDoc ? doc.start : code, `${lines.join("\n")}\n`)];
}

function afterStatement(text: string, { start, end }: Span, lines: string): TextEdit {
  const last = start + text.slice(start, end).trimEnd().length;
  const isAlone = /^\s*(?:\/\/.*|\/\*.*\*\/\s*)?$/.test(text.slice(last, lineEndAt(text, last)));
  return isAlone ? linesAfter(text, last, lines) : insertion(last, `\n${lines}\n`);
}

/** Attributes between brackets, which the value may leave out. */
export function bracketedAttributes(opener: string): SlotRule {
  return (_, source, symbol) => {
    const slot = decoratorSlot(source, symbol, opener);
    const bracket = (value: string): string =>
      value.startsWith(opener) ? value : value.replace(/^\p{L}.*/gmu, (line) => `${opener}${line}]`);
    return { ...slot, fill: (value) => slot.fill(bracket(value)) };
  };
}

/** The later declarators of a statement share its first one's attributes and modifiers, and have no slot for them. */
export function ofFirstDeclarator(rule: SlotRule): SlotRule {
  return (node, source, symbol) => (symbol.headerPrefix ? undefined : rule(node, source, symbol));
}

/** `words` are separated by white space. */
export function leadingModifiers(words: string): SlotRule {
  const allowed = [...wordSet(words)];
  return ofFirstDeclarator((_, { text }, { header, nameStart }) =>
    modifierSlot(text, header.start, allowed, nameStart),
  );
}

export function parameterList(fieldOrType: string): SlotRule {
  return (node) => {
    const list = select(node, fieldOrType);
    return list && listSlot(list);
  };
}

/** A type that stands before the name and cannot be left out. Removing it gives `void`. */
export function leadingType(type: Span | undefined): Slot | undefined {
  return type && { start: type.start, end: type.end, fill: (value) => value || "void" };
}

/** The span from the end of the node before `first` to the end of `last`, or else an empty one at `offset`. */
export function clauseSpan(
  first: SyntaxNode | undefined,
  last: SyntaxNode | undefined,
  offset: number,
): Span {
  const siblings = first?.parent?.children ?? [];
  const before = first && siblings[siblings.indexOf(first) - 1];
  return before && last ? { start: before.end, end: last.end } : emptySpanAt(offset);
}
