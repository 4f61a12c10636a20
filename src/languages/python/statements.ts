import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { READ, THROW, WRITE } from "../../syntax/walker/rule.ts";
import { walkAssignment, walkAugmentedAssignment, walkTypeAlias } from "./assignments.ts";
import { walkDefinition } from "./definitions.ts";
import { platformConditions } from "./expressions.ts";
import type { Changes } from "./flow.ts";
import { type Frame, type FrameRule, Condition } from "./frame.ts";
import { walkImport, walkImportFrom } from "./imports.ts";
import { noteChangeOfExportedNames } from "./listed-names.ts";
import { lastWordOf, noteUse, useName, withoutParentheses } from "./names.ts";
import { narrow, narrowTo } from "./narrowing.ts";
import { bindPattern } from "./patterns.ts";
import { bindTarget } from "./targets.ts";
import { iterated, union } from "./values.ts";

/** What a statement gives that control never gets past. */
const LEAVES: Draft = { op: "nothing" };

/** Walks the statements of a block. Returns whether control can reach its end. */
export function walkBlock(block: SyntaxNode | undefined, frame: Frame): boolean {
  let continues = true;
  // A stray word in broken code is no reference.
  for (const node of block?.children ?? [])
    if (isStatement(node) && frame.evaluate(node) === LEAVES) continues = false;
  return continues;
}

function isStatement({ type }: SyntaxNode): boolean {
  return type.endsWith("_statement") || type.endsWith("_definition") || type === "ERROR" || type === "block";
}

export const STATEMENTS: Readonly<Record<string, FrameRule>> = {
  "module block": (node, frame) => void walkBlock(node, frame),
  ERROR: (node, frame) =>
    node.parent && !/^(?:module|block|ERROR)$/.test(node.parent.type)
      ? frame.file.visitChildren(node)
      : void walkBlock(node, frame),
  expression_statement(node, frame) {
    for (const child of node.children) if (child.isNamed) walkExpressionStatement(child, node, frame);
  },
  "function_definition class_definition decorated_definition": (node, frame) =>
    walkDefinition(node, frame, walkBlock),
  return_statement({ firstNamedChild: value }, frame) {
    if (value) frame.returned.push(frame.evaluate(value));
    return LEAVES;
  },
  raise_statement(node, frame) {
    for (const child of node.namedChildren) frame.evaluate(child, child.fieldName ? READ : THROW);
    return LEAVES;
  },
  "break_statement continue_statement": () => LEAVES,
  if_statement: (node, frame) => (walkIf(node, frame) ? UNKNOWN : LEAVES),
  try_statement: (node, frame) => (walkTry(node, frame) ? UNKNOWN : LEAVES),
  "for_statement while_statement": walkLoop,
  with_statement: walkWith,
  match_statement: walkMatch,
  import_statement: walkImport,
  "import_from_statement future_import_statement": walkImportFrom,
  "global_statement nonlocal_statement"(node, frame) {
    for (const name of node.namedChildren) {
      frame.redirect(frame.file.textOf(name), node.type === "global_statement" ? "global" : "nonlocal");
      frame.file.under(Condition.namesMayBeMissing, () => useName(name, frame, WRITE));
    }
  },
  assert_statement(node, frame) {
    frame.file.visitChildren(node);
    narrow(node.firstNamedChild, true, frame);
  },
  type_alias_statement: walkTypeAlias,
};

function walkExpressionStatement(node: SyntaxNode, statement: SyntaxNode, frame: Frame): void {
  if (node.type === "assignment") return walkAssignment(node, statement, frame);
  if (node.type === "augmented_assignment") return walkAugmentedAssignment(node, frame);
  frame.evaluate(node);
  if (node.type !== "call") return;
  if (frame.kind === "module") noteChangeOfExportedNames(node, frame);
  else if (frame.file.text.startsWith("self.assertIsInstance(", node.start)) narrow(node, true, frame);
}

/** Collects the paths through a statement, and joins those that reach its end. */
class Paths {
  readonly #frame: Frame;
  readonly #open: Changes[] = [];
  readonly #left: Changes[] = [];

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  add(walk: () => boolean): Changes {
    let list = this.#open;
    const changes = this.#frame.flow.branch(() => {
      if (!walk()) list = this.#left;
    });
    list.push(changes);
    return changes;
  }

  /** Returns whether any path goes on. */
  join(): boolean {
    for (const changes of this.#left) this.#frame.flow.touch(changes);
    this.#frame.flow.join(this.#open);
    return this.#open.length > 0;
  }
}

function walkIf(node: SyntaxNode, frame: Frame): boolean {
  const paths = new Paths(frame);
  const clauses = [node, ...node.fields("alternative")];
  let inherited = 0;
  let previous: SyntaxNode | undefined;
  for (const clause of clauses) {
    const condition = clause.field("condition");
    // Only the last failed test is applied, which keeps a long `elif` chain linear.
    const failed = previous;
    if (!failed) frame.evaluate(condition);
    inherited |= platformConditions(condition, frame);
    const conditions = inherited | conditionsOfTest(condition ?? failed, condition !== undefined, frame);
    paths.add(() => {
      narrow(failed, false, frame);
      if (failed) frame.evaluate(condition);
      narrow(condition, true, frame);
      return frame.file.under(conditions, () => walkBlock(clause.childOfType("block"), frame));
    });
    previous = condition;
  }
  if (previous) {
    paths.add(() => {
      narrow(previous, false, frame);
      return true;
    });
  }
  return paths.join();
}

function conditionsOfTest(test: SyntaxNode | undefined, outcome: boolean, frame: Frame): number {
  if (lastWordOf(test, frame) === "TYPE_CHECKING") return outcome ? Condition.typeChecking : 0;
  // An import that a module makes only sometimes is usually of something that may not be there.
  const isOptional = frame.kind === "module" && test && !frame.file.textOf(test).includes("__main__");
  return isOptional ? Condition.importsMayFail : 0;
}

function walkLoop(node: SyntaxNode, frame: Frame): void {
  const right = node.field("right");
  const iterable = frame.evaluate(right);
  if (right) noteUse("loop", right, iterable, frame);
  frame.flow.loop(() => {
    const condition = node.field("condition");
    frame.evaluate(condition);
    narrow(condition, true, frame);
    bindTarget(node.field("left"), iterated(iterable), frame);
    walkBlock(node.field("body"), frame);
  });
  const otherwise = node.field("alternative")?.field("body");
  if (otherwise) frame.flow.forget(frame.flow.branch(() => walkBlock(otherwise, frame)).keys());
}

function walkTry(node: SyntaxNode, frame: Frame): boolean {
  const { file, flow } = frame;
  const handlers = node.children.filter((child) => child.type.startsWith("except"));
  const conditions = handlers.reduce((sum, handler) => sum | conditionsOfHandler(handler, frame), 0);
  const fallback = conditions & Condition.importsMayFail;
  const paths = new Paths(frame);
  let succeeds = true;
  const attempted = flow.branch(() => {
    succeeds = file.under(conditions, () => walkBlock(node.field("body"), frame));
  });
  const changed: Changes[] = [];
  for (const handler of handlers) {
    const changes = paths.add(() => {
      flow.forget(attempted.keys());
      for (const caught of handler.namedChildren)
        if (caught.type !== "block") bindCaught(caught, handler, frame);
      return file.under(conditions, () => walkBlock(handler.childOfType("block"), frame));
    });
    changed.push(changes);
  }
  const completed = paths.add(() => {
    flow.join([attempted]);
    const otherwise = node.childOfType("else_clause")?.field("body");
    return file.under(fallback, () => walkBlock(otherwise, frame)) && succeeds;
  });
  const continues = paths.join();
  const cleanUp = node.childOfType("finally_clause")?.childOfType("block");
  if (!cleanUp) return continues;
  for (const changes of [...changed, completed]) flow.forget(changes.keys());
  return walkBlock(cleanUp, frame) && continues;
}

function conditionsOfHandler(handler: SyntaxNode, frame: Frame): number {
  const end = handler.childOfType(":")?.start ?? handler.start;
  const caught = frame.file.text.slice(handler.start, end);
  const catchesAll = /^except\s*$|\b(?:Base)?Exception\b/.test(caught);
  return conditionsOfErrors(caught) | (catchesAll ? Condition.importsMayFail : 0);
}

function conditionsOfErrors(text: string): number {
  return (
    (/\b(?:Import|ModuleNotFound)Error\b/.test(text) ? Condition.importsMayFail : 0) |
    (/\b(?:Name|Attribute|Type)Error\b/.test(text) ? Condition.namesMayBeMissing : 0)
  );
}

function bindCaught(node: SyntaxNode, handler: SyntaxNode, frame: Frame): void {
  const types = node.type === "as_pattern" ? node.firstNamedChild : node;
  const value = frame.evaluate(types);
  const errors = value.op === "tuple" ? value.items : [value];
  const isGroup = handler.childOfType("*") !== undefined;
  bindTarget(node.field("alias"), isGroup ? UNKNOWN : union(errors.map(instance)), frame);
}

function walkWith(node: SyntaxNode, frame: Frame): void {
  const isAsync = node.children[0]?.type === "async";
  let conditions = 0;
  for (const item of node.childOfType("with_clause")?.namedChildren ?? []) {
    const value = withoutParentheses(item.firstNamedChild ?? item);
    for (const entry of value.type === "tuple" ? value.namedChildren : [value]) {
      // `suppress(ImportError)`, `raises(AttributeError)` and their like
      if (entry.end - entry.start < 200) conditions |= conditionsOfErrors(frame.file.textOf(entry));
      enter(entry, isAsync, frame);
    }
  }
  frame.file.under(conditions, () => walkBlock(node.field("body"), frame));
}

function enter(item: SyntaxNode, isAsync: boolean, frame: Frame): void {
  if (item.type !== "as_pattern") return void frame.evaluate(item);
  const manager = frame.evaluate(item.firstNamedChild);
  const entered: Draft = { op: "call", of: member(manager, isAsync ? "__aenter__" : "__enter__") };
  bindTarget(item.field("alias"), isAsync ? { op: "awaited", of: entered } : entered, frame);
}

function walkMatch(node: SyntaxNode, frame: Frame): void {
  const subjects = node.fields("subject");
  const values = subjects.map((subject) => frame.evaluate(subject));
  const paths = new Paths(frame);
  paths.add(() => true);
  for (const clause of node.field("body")?.namedChildren ?? []) {
    paths.add(() => {
      const patterns = clause.children.filter((child) => child.type === "case_pattern");
      const isSingle = subjects.length === 1 && !clause.childOfType(",");
      const types = patterns.map((pattern) =>
        bindPattern(pattern, (isSingle && values[0]) || UNKNOWN, frame),
      );
      subjects.forEach((subject, index) => {
        narrowTo(subject, (patterns.length === subjects.length && types[index]) || UNKNOWN, frame);
      });
      const guard = clause.field("guard")?.firstNamedChild;
      frame.evaluate(guard);
      narrow(guard, true, frame);
      return walkBlock(clause.field("consequence"), frame);
    });
  }
  paths.join();
}
