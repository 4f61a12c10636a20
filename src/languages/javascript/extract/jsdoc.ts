// Types that JavaScript states in JSDoc. Nothing enforces them, so a value may have more members than they say.
import type { Span } from "../../../base/positions.ts";
import { type Draft, instance, member } from "../../shared/drafts.ts";
import { NOTHING, UNKNOWN } from "../../terms.ts";
import type { Context } from "./context.ts";
import { BIGINT, BOOLEAN, NUMBER, STRING, anyOf, arrayOf, atLeast, builtinGeneric } from "./values.ts";

export interface DocumentedSignature {
  readonly parameters: ReadonlyMap<string, Draft>;
  readonly returns: Draft | undefined;
  readonly self: Draft | undefined;
}

/** The comments that state a type, by the offset of the token after each. */
export function indexJsDocs(text: string, comments: readonly Span[]): Map<number, string> {
  const docs = new Map<number, string>();
  for (const { start, end } of comments) {
    if (!text.startsWith("/**", start)) continue;
    let next = end;
    while (text.charCodeAt(next) <= 32) next++;
    docs.set(next, text.slice(start, end));
  }
  return docs;
}

/** The `@type` of what begins at `start`. */
export function documentedType(context: Context, start: number): Draft | undefined {
  const doc = context.file.jsDocs.get(start);
  const source = doc && /@type\s*\{([^{}]*)\}/.exec(doc)?.[1];
  return source ? readType(source, context, start) : undefined;
}

const SIGNATURE_TAG = /@(param|returns?|this|type)\s*\{([^{}]*)\}(?:[ \t]*\[?[ \t]*([\w$.]+))?/g;

export function documentedSignature(context: Context, start: number): DocumentedSignature | undefined {
  const doc = context.file.jsDocs.get(start);
  if (doc === undefined) return undefined;
  const parameters = new Map<string, Draft>();
  let returns: Draft | undefined;
  let self: Draft | undefined;
  for (const [, tag, source = "", name = ""] of doc.matchAll(SIGNATURE_TAG)) {
    if (tag === "param") parameters.set(name, readType(source, context, start));
    else if (tag === "this") self = readType(source, context, start);
    // On a getter, `@type` states what it returns.
    else if (tag !== "type" || context.file.text.startsWith("get ", start))
      returns = readType(source, context, start);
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
const TYPE_TOKEN = /import\([^()]*\)|[\w$]+|"[^"]*"|'[^']*'|\.\.\.|\.?<|\[\]|\S/g;

function readType(source: string, context: Context, at: number): Draft {
  const keyword = KEYWORDS.get(source);
  if (keyword) return keyword;
  const tokens: readonly string[] = source.match(TYPE_TOKEN) ?? [];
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
    while (take(".")) term = member(term, tokens[index++] ?? "");
    return term;
  }

  const type = union();
  return index === tokens.length ? type : UNKNOWN;
}
