// What a test makes of the type of a variable or a field, for as long as it holds.
import type { Expression, Node } from "oxc-parser";
import { UNKNOWN } from "../../../model/terms.ts";
import { type Binding, type Draft, bindingsOf, instance, member } from "../../../syntax/drafts.ts";
import { subjectOf } from "./conditions.ts";
import type { Context } from "./context.ts";
import { stringValue, withoutParentheses } from "./syntax.ts";
import { BOOLEAN, NUMBER, STRING, anyOf, valueOfLiteral } from "./values.ts";

/** What a test has shown of a variable, or of a path such as `this.shape`. */
export interface Narrowing {
  readonly path: string;
  /** The variable that the path starts at, which an inner one of its name may hide. */
  readonly root: Binding | undefined;
  term: Draft | undefined;
  readonly count: number;
  readonly earlier: Narrowing | undefined;
}

type Test = Omit<Draft & { op: "narrowed" }, "op" | "of">;

// A long ladder of tests would only make a long term.
const MAX_TESTS = 12;
const TYPE_NAMES = new Map<string, Draft>([
  ["string", STRING],
  ["number", NUMBER],
  ["boolean", BOOLEAN],
]);

/** The context in which `condition` is known to be true, or else false. */
export function assuming(condition: Expression, context: Context, isTrue = true, depth = 0): Context {
  const node = withoutParentheses(condition);
  const isExcluded = !isTrue;
  if (depth > 6) return context;
  const inner = (part: Expression, around: Context, holds = isTrue): Context =>
    assuming(part, around, holds, depth + 1);
  if (node.type === "UnaryExpression" && node.operator === "!") return inner(node.argument, context, !isTrue);
  if (node.type === "LogicalExpression" && node.operator !== "??") {
    if ((node.operator === "&&") === isTrue) return inner(node.right, inner(node.left, context));
    return eitherOf([inner(node.left, context), inner(node.right, context)], context);
  }
  if (node.type === "CallExpression") {
    const to = context.file.isTyped && node.arguments[0] && termOfPath(node.callee, context);
    return to ? narrow(node.arguments[0] as Node, context, { to, isGuard: true, isExcluded }) : context;
  }
  if (node.type !== "BinaryExpression") return context;
  if (/^[=!]==?$/.test(node.operator))
    return assumingEqual(node.left, node.right, context, node.operator.startsWith("=") === isTrue);
  const type = node.operator === "instanceof" ? termOfPath(node.right, context) : undefined;
  return type ? narrow(node.left, context, { to: instance(type), isExcluded }) : context;
}

export function assumingEqual(subject: Node, value: Expression, context: Context, isTrue = true): Context {
  const node = subject.type === "ChainExpression" ? subject.expression : subject;
  if (node.type === "UnaryExpression" && node.operator === "typeof") {
    const to = context.file.isTyped ? TYPE_NAMES.get(stringValue(value) ?? "") : undefined;
    return to ? narrow(node.argument, context, { to, isExcluded: !isTrue }) : context;
  }
  if (node.type !== "MemberExpression" || node.computed || !context.file.isTyped) return context;
  const to = tagOf(value, context);
  return to ? narrow(node.object, context, { to, name: node.property.name, isExcluded: !isTrue }) : context;
}

/** Where one of several tests has passed, and all are of one thing, it is what any of them makes it. */
export function eitherOf(branches: readonly Context[], context: Context): Context {
  const latest = branches.map(({ narrowing }) => (narrowing === context.narrowing ? undefined : narrowing));
  const [first] = latest;
  if (!first || latest.some((each) => each?.path !== first.path)) return context;
  const term = anyOf(latest.map((each) => each?.term ?? UNKNOWN));
  return { ...context, narrowing: { ...first, term, earlier: context.narrowing } };
}

/** A literal or a member of an enum, by which the alternatives of a union may be told apart. */
export function tagOf(node: Expression, context: Context): Draft | undefined {
  if (node.type === "MemberExpression")
    return node.object.type === "Identifier" && /^[A-Z]/.test(node.object.name)
      ? termOfPath(node, context)
      : undefined;
  const value = node.type === "Literal" ? valueOfLiteral(node) : undefined;
  return value?.op === "builtin" && value.literal !== undefined ? value : undefined;
}

/** The value of a name or a member, given the tests that hold here. */
export function narrowedValue(node: Node, plain: Draft, context: Context): Draft {
  return narrowingOf(node, context)?.term ?? plain;
}

/** An assignment ends what was known of its target. */
export function forgetNarrowing(target: Node, context: Context): void {
  const path = context.narrowing && pathOf(target);
  for (let each = path ? context.narrowing : undefined; each; each = each.earlier)
    if (`${each.path}.`.startsWith(`${path}.`)) each.term = undefined;
}

/** The term for `a.b.c`, without recording its references. */
export function termOfPath(node: Node, context: Context, isNarrowed = true): Draft | undefined {
  const known = isNarrowed ? narrowingOf(node, context)?.term : undefined;
  if (known) return known;
  if (node.type === "Identifier") return context.scope.use(node.name, node.start, "value");
  if (node.type === "ThisExpression") return context.receiver.self;
  if (node.type === "ChainExpression" || node.type === "TSNonNullExpression")
    return termOfPath(node.expression, context);
  const of = node.type === "MemberExpression" ? termOfPath(node.object, context) : undefined;
  if (!of || node.type !== "MemberExpression") return undefined;
  return node.computed
    ? { op: "element", of }
    : member(of, `${node.property.type === "PrivateIdentifier" ? "#" : ""}${node.property.name}`);
}

function narrow(subject: Node, context: Context, test: Test): Context {
  const path = pathOf(subject);
  const count = (narrowingOf(subject, context)?.count ?? 0) + 1;
  if (path === undefined || (count > MAX_TESTS && test.isExcluded)) return context;
  const of = termOfPath(subject, context, count <= MAX_TESTS) ?? UNKNOWN;
  context.file.narrowedNames.add(subjectOf(subject) ?? "");
  const term: Draft = { op: "narrowed", of, ...test };
  return {
    ...context,
    narrowing: { path, root: rootOf(path, subject, context), term, count, earlier: context.narrowing },
  };
}

function narrowingOf(node: Node, context: Context): Narrowing | undefined {
  if (!context.narrowing || !context.file.narrowedNames.has(subjectOf(node) ?? "")) return undefined;
  const path = pathOf(node);
  let found: Narrowing | undefined = context.narrowing;
  while (found && found.path !== path) found = found.earlier;
  return found && found.root === rootOf(found.path, node, context) ? found : undefined;
}

function rootOf(path: string, { start }: Node, { scope }: Context): Binding | undefined {
  return bindingsOf(scope.use(path.split(".", 1)[0] ?? "", start, "value"))[0];
}

function pathOf(node: Node): string | undefined {
  if (node.type === "Identifier" || node.type === "ThisExpression") return subjectOf(node);
  if (node.type === "ChainExpression" || node.type === "TSNonNullExpression") return pathOf(node.expression);
  const owner = node.type === "MemberExpression" && !node.computed ? pathOf(node.object) : undefined;
  return owner && `${owner}.${subjectOf(node)}`;
}
