// Types that JavaScript states in JSDoc. Nothing enforces them, so a value may have more members than they say.
import { type Span, slice } from "../../../base/positions.ts";
import { type Draft, instance, member } from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import type { Context } from "./context.ts";
import {
  BIGINT,
  BOOLEAN,
  NUMBER,
  STRING,
  anyOf,
  arrayOf,
  atLeast,
  builtinGeneric,
  opened,
} from "./values.ts";

export interface DocumentedSignature {
  readonly parameters: ReadonlyMap<string, Draft>;
  readonly returns: Draft | undefined;
  readonly self: Draft | undefined;
}

/** The JSDoc comments, by the offset of the token after each. */
export function indexJsDocs(text: string, comments: readonly Span[]): Map<number, Span> {
  const docs = new Map<number, Span>();
  for (const { start, end } of comments) {
    if (!text.startsWith("/**", start)) continue;
    let next = end;
    while (text.charCodeAt(next) <= 32) next++;
    docs.set(next, { start, end });
  }
  return docs;
}

/** The `@type` of what begins at `start`. */
export function documentedType(context: Context, start: number): Draft | undefined {
  const doc = context.file.jsDocs.get(start);
  const match = doc && /@type\s*\{([^{}]*)\}/.exec(slice(context.file.text, doc));
  return match ? readType(match[1] ?? "", context, typeStart(doc, match)) : undefined;
}

function typeStart(doc: Span, tag: RegExpExecArray): number {
  return doc.start + tag.index + tag[0].indexOf("{") + 1;
}

const SIGNATURE_TAG = /@(param|returns?|this|type)\s*\{([^{}]*)\}(?:[ \t]*\[?[ \t]*([\w$.]+))?/g;

export function documentedSignature(context: Context, start: number): DocumentedSignature | undefined {
  const doc = context.file.jsDocs.get(start);
  if (doc === undefined) return undefined;
  const parameters = new Map<string, Draft>();
  let returns: Draft | undefined;
  let self: Draft | undefined;
  for (const match of slice(context.file.text, doc).matchAll(SIGNATURE_TAG)) {
    const [, tag, source = "", name = ""] = match;
    const type = readType(source, context, typeStart(doc, match));
    // Nothing holds such a comment to the code, and "string" is the word that is most often wrong.
    if (tag === "param") parameters.set(name, type.op === "builtin" ? opened(type) : type);
    else if (tag === "this") self = type;
    // On a getter, `@type` states what it returns.
    else if (tag !== "type" || context.file.text.startsWith("get ", start)) returns = type;
  }
  return { parameters, returns, self };
}

const KEYWORDS = new Map<string, Draft>([
  ["string", STRING],
  ["number", NUMBER],
  ["boolean", BOOLEAN],
  ["bigint", BIGINT],
  ["true", BOOLEAN],
  ["false", BOOLEAN],
  ["null", NOTHING],
  ["undefined", NOTHING],
  ["void", NOTHING],
  ...["any", "unknown", "object", "Object", "Function", "function"].map((name) => [name, UNKNOWN] as const),
]);
const MAX_TYPE_LENGTH = 500;
const TYPE_TOKEN = /import\([^()]*\)|[\w$]+|"[^"]*"|'[^']*'|\.\.\.|\.?<|\[\]|\S/g;

function readType(source: string, context: Context, at: number): Draft {
  const keyword = KEYWORDS.get(source);
  if (keyword) return keyword;
  if (source.length > MAX_TYPE_LENGTH) return UNKNOWN;
  const matches = [...source.matchAll(TYPE_TOKEN)];
  const tokens = matches.map(([token]) => token);
  let index = 0;
  const take = (token: string): boolean => tokens[index] === token && ++index > 0;

  function union(): Draft {
    const items = [single()];
    while (take("|")) items.push(single());
    return anyOf(items);
  }

  function single(): Draft {
    while (take("?") || take("!") || take("..."));
    let type = primary();
    while (take("[]")) type = arrayOf(type);
    while (take("=") || take("?"));
    return type;
  }

  function primary(): Draft {
    if (take("(")) {
      const inner = union();
      return take(")") ? inner : UNKNOWN;
    }
    if (take("typeof")) return path(tokens[index++] ?? "");
    const first = tokens[index++] ?? "";
    if (/^["']/.test(first)) return STRING;
    if (first === "this") return atLeast(context.receiver.self);
    if (!/^[a-z_$]/i.test(first)) return UNKNOWN;
    const named = path(first);
    const typeArguments: Draft[] = [];
    if (take("<") || take(".<")) {
      do typeArguments.push(union());
      while (take(","));
      take(">");
    }
    const generic = builtinGeneric(first === "Object" ? "Record" : first, typeArguments);
    return generic ?? KEYWORDS.get(first) ?? atLeast(instance(named));
  }

  function path(first: string): Draft {
    const specifier = /^import\(\s*["'](.*)["']\s*\)$/.exec(first)?.[1];
    let term: Draft =
      specifier === undefined
        ? context.scope.use(first, at, "any")
        : context.file.facts.addImport({ start: at, end: at, specifier, typeOnly: true, guarded: true });
    if (specifier === undefined && !KEYWORDS.has(first)) mention(term);
    while (take(".")) mention((term = member(term, tokens[index++] ?? "")));
    return term;
  }

  /** The token just taken is a reference if it resolves, so that a rename reaches it. */
  function mention(term: Draft): void {
    const { documentedNames, facts } = context.file;
    const match = matches[index - 1];
    if (!match || documentedNames.has(at + match.index)) return;
    const start = at + match.index;
    documentedNames.add(start);
    facts.addReference({ kind: "type", name: match[0], start, term, tentative: true, guarded: true });
  }

  const type = union();
  return index === tokens.length ? type : UNKNOWN;
}
