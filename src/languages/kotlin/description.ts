import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, builtinValue, instance } from "../../syntax/drafts.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { beginPackagedFile, importDotted } from "../../syntax/walker/dotted-imports.ts";
import { throwing } from "../../syntax/walker/expressions.ts";
import { type Rule, TYPE } from "../../syntax/walker/rule.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import { DECLARATIONS, SYMBOLS, TYPES } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { parseKotlin } from "./parse.ts";

const container = containerTypes({
  lists: "Array Iterable Sequence Collection List MutableList ArrayList Set MutableSet MutableCollection",
  maps: "Map MutableMap HashMap LinkedHashMap",
});

const BUILT_IN = /^(?:String|Char|Boolean|Byte|Short|Int|Long|Float|Double)$/;

/** `a.b.Outer<T>.Inner`, whose first words in lower case are a package. */
const userType: Rule = (walk, node, use) => {
  const words = walk.pickAll(node, "identifier");
  const first = Math.max(
    0,
    words.findIndex((word) => /^\p{Lu}/u.test(walk.textOf(word))),
  );
  const qualifier = words.slice(0, first).map((word) => walk.textOf(word));
  let type: Draft | undefined = first > 0 ? walk.module(qualifier.join(".")) : undefined;
  for (const word of words.slice(first)) {
    const own = word === words.at(-1) ? use : TYPE;
    type = type ? walk.useMember(type, word, own) : walk.useName(word, own, "type");
  }
  if (BUILT_IN.test(walk.textOf(node))) return builtinValue(walk.textOf(node));
  const given = walk
    .pickAll(node, "type_arguments/*")
    .map((each) => walk.type(walk.pick(each, `*:${TYPES}`)));
  return container(walk.textOf(words.at(-1) ?? node), applied(instance(type ?? UNKNOWN), given), given);
};

export const description: Description = {
  grammar: "kotlin",
  comments: "shebang",
  literals: "multiline_string_literal",
  parse: parseKotlin,
  packages: { package_header: { name: "qualified_identifier" } },
  symbols: SYMBOLS,
  lambdas: { anonymous_function: { body: "function_body/0" } },
  typeParameters: { type_parameter: { name: "identifier", bounds: `*:${TYPES}` } },
  keywordArguments: { value_argument: { name: "=/-", value: -1 } },
  wrappers: {
    parenthesized_expression: {},
    // The grammar reads `!a.b` as `(!a).b`.
    unary_expression: { when: "operator=!!|..:navigation_expression", inner: "argument" },
    binary_expression: { when: "operator~^\\?:$", inner: "left" },
    index_expression: { gives: "element" },
  },
  casts: { as_expression: { type: "right" } },
  super: "super_expression",
  scopes: "block when_expression when_entry",
  skipped: "label",
  rules: {
    ...DECLARATIONS,
    ...EXPRESSIONS,
    // Without its sign it is a modifier, which `parseKotlin` has passed off as one.
    annotation: (walk, node) => (walk.textOf(node).startsWith("@") ? walk.visitChildren(node) : undefined),
    throw_expression: throwing("call_expression"),
    import: (walk, node) =>
      importDotted(walk, node, {
        parts: walk.pickAll(node, "qualified_identifier/*"),
        alias: node.childOfType("identifier"),
        isWildcard: walk.textOf(node).includes("*"),
      }),
  },
  sameTypes: { "nullable_type parenthesized_type": { inner: `*:${TYPES}` } },
  types: {
    user_type: userType,
    function_type(walk, node) {
      walk.visitChildren(node);
    },
  },
  attributes: "modifiers/annotation",
  modifiers: {
    private: "modifiers/*=private",
    static: "../..:companion_object",
    async: "modifiers/*=suspend",
  },
  implicitSelf: true,
  sharesNames: true,
  begin: beginPackagedFile,
  isExport: (walk, symbol) =>
    !symbol.parent && !/\bprivate\b/.test(walk.textOf({ start: symbol.start, end: symbol.nameStart })),
  // The first word of `com.example.f()` is bound nowhere.
  unbound: (_, name) =>
    /^(?:com|org|net|io|java|javax|kotlin|kotlinx|android|androidx)$/.test(name)
      ? firstOf([globalName(name), UNKNOWN])
      : globalName(name),
};
