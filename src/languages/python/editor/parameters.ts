import { slice } from "../../../base/positions.ts";
import type { SignatureRules, WrittenParameter } from "../../../model/parameters.ts";
import { type CallTables, callSyntax, writtenParameter } from "../../../syntax/editing/calls.ts";
import { loadGrammar } from "../../../syntax/tree-sitter.ts";
import { parsePython } from "../syntax/parse.ts";

const TABLES: CallTables = {
  acting: "call await yield named_expression",
  inert: "lambda",
  wrappers: "parenthesized_expression",
  assignments: "assignment",
  forwards(callee, text) {
    const isImported = /^from functools import (?:[^(\n]*|\([^)]*)\bpartial\b(?! as)/m.test(text);
    if (callee === "functools.partial" || (callee === "partial" && isImported))
      return { position: 0, isPartial: true };
    const [match, regex] =
      /^(?:self\.assert(?:Raises|Warns)(Regex)?|pytest\.(?:raises|warns))$/.exec(callee) ?? [];
    return match === undefined ? undefined : { position: regex ? 2 : 1, isPartial: false };
  },
  parameters(list, text) {
    const nodes = list.namedChildren;
    const slash = nodes.findIndex(({ type }) => type === "positional_separator");
    const star = nodes.findIndex((node) => text[node.start] === "*");
    return nodes.map((node, index) => {
      const [, stars, name] = /^(\**)\s*(\p{ID_Continue}+)?/u.exec(slice(text, node)) ?? [];
      const value = node.field("value");
      const plain = index < slash ? "position" : star >= 0 && index > star ? "keyword" : "either";
      const passed =
        name === undefined ? "mark" : stars === "*" ? "rest" : stars === "**" ? "keywordRest" : plain;
      return writtenParameter(node, text, {
        name,
        passed,
        isOptional: !!value,
        defaultValue: value && slice(text, value),
      });
    });
  },
  argument: (node, text) => ({
    keyword: node.type === "keyword_argument" ? slice(text, node.field("name") ?? node) : undefined,
    spreads:
      node.type === "list_splat" ? "positions" : node.type === "dictionary_splat" ? "keywords" : undefined,
  }),
};

function withReceiver([first, ...rest]: readonly WrittenParameter[], isMethod: boolean): WrittenParameter[] {
  const isReceiver = isMethod && (first?.passed === "either" || first?.passed === "position");
  return first ? [isReceiver ? { ...first, passed: "receiver" } : first, ...rest] : [];
}

export async function loadSignatureRules(): Promise<SignatureRules> {
  const parse = await loadGrammar("python");
  return {
    read({ text, facts }) {
      const syntax = callSyntax(TABLES, [parsePython(text, parse).root], text);
      return {
        ...syntax,
        parametersOf(symbol) {
          const isBound =
            facts.symbols[symbol.parent]?.kind === "class" &&
            !/@staticmethod\b/.test(text.slice(symbol.start, symbol.header.start));
          const lists = syntax
            .parametersOf(symbol)
            .map((list) => ({ ...list, items: withReceiver(list.items, isBound) }));
          const isOverload = /^\s*@(?:\w+\.)?overload\b/m.test(text.slice(symbol.start, symbol.body?.start));
          return isOverload || (symbol.parameterLists?.length ?? 1) > 1 ? [...lists, ...lists] : lists;
        },
      };
    },
    parse(list, _, isMethod) {
      const text = `def f(${list}\n): pass\n`;
      const { root, errors } = parsePython(text, parse);
      const node =
        root.children.length === 1 && errors.length === 0 ? root.children[0]?.field("parameters") : undefined;
      const items = node && TABLES.parameters(node, text);
      const firstOptional = items?.findIndex(({ isOptional }) => isOptional) ?? -1;
      const isMisplaced = ({ isOptional, passed }: WrittenParameter): boolean =>
        !isOptional && (passed === "either" || passed === "position");
      if (!items || (firstOptional >= 0 && items.slice(firstOptional).some(isMisplaced))) return undefined;
      return withReceiver(items, isMethod);
    },
    byKeyword: (name, value) => `${name}=${value}`,
    passesReceiver: true,
    constructorCalls: { own: "cls" },
    sharesLocal: (name) => new RegExp(String.raw`\b(?:nonlocal|global)\b.*\b${name}\b|\b${name}\s*:=`),
    docOf: (name) =>
      new RegExp(
        String.raw`^([ \t]*):(?:param|type) (?:\S+ )?${name}:(?!.*""").*\r?\n(?:\1[ \t]+\S(?!.*""").*\r?\n)*`,
        "gm",
      ),
  };
}
