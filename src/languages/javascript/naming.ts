import type { Node } from "oxc-parser";
import { contains } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import type { NamingRules, Word } from "../../model/naming.ts";
import { BLOCK_DOC_LINK } from "../../syntax/editing/words.ts";
import { nodesAround } from "./editor/tree.ts";
import { parseSource } from "./parse.ts";

const RESERVED =
  wordSet(`arguments await break case catch class const constructor continue debugger default delete do
  else enum eval export extends false finally for function if implements import in instanceof interface let new null
  package private protected public return static super switch this throw true try typeof undefined var void while with
  yield`);
const CALLED_BY_RUNTIME = wordSet("constructor toString toJSON valueOf then next return throw handleEvent");

export const naming: NamingRules = {
  wordsAt(text, path, offsets) {
    const { program, comments } = parseSource(text, path);
    return offsets.map((start) => {
      const span = { start, end: start + 1 };
      const comment = comments.find((each) => contains(each, span));
      return comment
        ? { role: "comment", span: comment }
        : wordOf(nodesAround(program, span).reverse(), text);
    });
  },
  isValidName: (name, symbol) =>
    /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) &&
    (!RESERVED.has(name) ||
      (symbol !== undefined &&
        symbol.parent >= 0 &&
        /method|field/.test(symbol.kind) &&
        name !== "constructor")),
  longhand: (key, value) => `${key}: ${value}`,
  isStructural: true,
  dataTypes: /^(?:string|number|boolean|bigint|symbol|Array|Map|Set|Date|RegExp|Promise)$/i,
  modules: {
    isClosed: (text) =>
      /^(?:import|export)\b(?!\s*[(.])/m.test(text) &&
      !/\bdeclare global\b|\bexport as namespace\b/.test(text),
    unfollowed:
      /\b(?:import|require)\s*\((?!\s*["'])|\b(?:import|require)(?:Actual|Mock|Original)\b|\bimport\.meta\.glob/,
  },
  overridesNothing: ({ name, signature }) => name.startsWith("#") || /^private\b/.test(signature),
  stubEnding: /\.d\.[cm]?ts$/,
  docLink: BLOCK_DOC_LINK,
  docParameter: /@(?:param|arg|argument)\s+(?:\{.*\}\s*)?\[?$/,
  codeInComment: /@(?!link|see|inheritDoc|example)\w+\s*\{[^}]*$/,
  examples: { fence: /^(?:[cm]?[jt]sx?|(?:java|type)script)\b/ },
  hiddenUse: ({ name, kind }) =>
    kind === "method" && CALLED_BY_RUNTIME.has(name) ? "JavaScript itself calls it by this name" : undefined,
  sideEffect: ({ kind }, name) =>
    kind === "method" && CALLED_BY_RUNTIME.has(name)
      ? `JavaScript itself calls a method named ${name}`
      : undefined,
};

/** `nodes` are those around the word, innermost first. */
function wordOf(nodes: readonly Node[], text: string): Word {
  const [node, parent] = nodes;
  if (!node) return { role: "unknown" };
  // Such as the `type` of `import type`, which is a word of the statement itself.
  if (!parent) return { role: "label" };
  const is = (field: string): boolean => (Reflect.get(parent, field) as Node | null)?.start === node.start;
  if (/Literal$|^TemplateElement$|^JSXText$/.test(node.type))
    return is("source") ? { role: "module" } : (keyOfType(nodes, text) ?? { role: "string", span: node });
  // Such as `get` or `type`, where it is a word of the language.
  if (!node.type.endsWith("Identifier")) return { role: "label" };
  if (is("label")) return { role: "label" };
  if (parent.type === "Property" && parent.shorthand) return { role: "shorthand" };
  if (parent.type === "ImportSpecifier" || parent.type === "ExportSpecifier") {
    const [own, alias] =
      parent.type === "ImportSpecifier" ? [parent.imported, parent.local] : [parent.local, parent.exported];
    if (own.start === alias.start) return { role: "variable" };
    return node.start === own.start ? { role: "member" } : { role: "alias", span: own };
  }
  const isKey = (is("key") || is("property")) && Reflect.get(parent, "computed") !== true;
  const isQualified = is("qualifier") || (parent.type === "TSQualifiedName" && is("right"));
  if (isKey || isQualified || parent.type === "JSXAttribute") return { role: "member" };
  const isTag = /^JSX(?:Opening|Closing)Element$/.test(parent.type);
  if (isTag && /^[a-z]/.test(text.charAt(node.start))) return { role: "label" };
  return { role: parent.type === "JSXClosingElement" ? "unknown" : "variable" };
}

/** The string in `T["a"]`, `Pick<T, "a">` and `Omit<T, "a" | "b">`. */
function keyOfType([, literal, ...outer]: readonly Node[], text: string): Word | undefined {
  if (literal?.type !== "TSLiteralType") return undefined;
  const [holder, user] = outer.filter(({ type }) => type !== "TSUnionType");
  const isPicked =
    holder?.type === "TSTypeParameterInstantiation" &&
    user &&
    /^(?:Pick|Omit)$/.test(text.slice(user.start, holder.start));
  const type =
    holder?.type === "TSIndexedAccessType" ? holder.objectType : isPicked ? holder.params[0] : undefined;
  if (type?.type !== "TSTypeReference") return undefined;
  return {
    role: "key",
    span: type.typeName.type === "TSQualifiedName" ? type.typeName.right : type.typeName,
  };
}
