import type { SyntaxNode } from "../syntax-node.ts";

/**
 * Picks nodes near a node: a path of steps, as in `declarator/name`, or several paths with `|` between them.
 *
 * | Step         | Picks                                                        |
 * | ------------ | ------------------------------------------------------------ |
 * | `name`       | The children under this field, or else those of this type    |
 * | `0`, `-1`    | A named child by its position                                |
 * | `*`, `**`    | All named children; all named descendants                    |
 * | `.`, `..`    | The node itself; its parent                                  |
 * | `+`, `-`     | Its next named sibling; the one before it                    |
 * | `>=`, `>in`  | The first named child after that sign or keyword             |
 * | `step:a,b`   | What the step picks, if it is of one of these types          |
 * | `step=a,b`   | What the step picks, if its text is one of these words       |
 * | `step~regex` | What the step picks, if its text matches. It ends the path.  |
 */
export type Selector = string | number | ((node: SyntaxNode, text: string) => Picked);

type Picked = SyntaxNode | readonly SyntaxNode[] | undefined;
type Step = (node: SyntaxNode, text: string) => readonly SyntaxNode[];

interface Compiled {
  readonly all: Step;
  readonly first: (node: SyntaxNode, text: string) => SyntaxNode | undefined;
}

const compiled = new Map<string | number, Compiled>();

/** The first node that the selector picks. Only a selector that tests text needs the file's `text`. */
export function select(node: SyntaxNode, selector: Selector | undefined, text = ""): SyntaxNode | undefined {
  if (typeof selector === "function") return listOf(selector(node, text))[0];
  return selector === undefined ? undefined : (compiled.get(selector) ?? compile(selector)).first(node, text);
}

export function selectAll(
  node: SyntaxNode,
  selector: Selector | undefined,
  text = "",
): readonly SyntaxNode[] {
  if (typeof selector === "function") return listOf(selector(node, text));
  return selector === undefined ? [] : (compiled.get(selector) ?? compile(selector)).all(node, text);
}

function listOf(picked: Picked): readonly SyntaxNode[] {
  return !picked ? [] : "type" in picked ? [picked] : picked;
}

function compile(selector: string | number): Compiled {
  const made = compilePaths(selector);
  compiled.set(selector, made);
  return made;
}

function compilePaths(selector: string | number): Compiled {
  const [plain = "", pattern] = String(selector).split(/~(.*)/s);
  const paths = plain.split("|").map((path) => path.split("/").map(compileStep));
  const test = pattern === undefined ? undefined : new RegExp(pattern, "u");
  if (test) paths.at(-1)?.push((node, text) => (test.test(text.slice(node.start, node.end)) ? [node] : []));
  const follow = (steps: readonly Step[], node: SyntaxNode, text: string): readonly SyntaxNode[] =>
    steps.reduce<readonly SyntaxNode[]>(
      (nodes, step) =>
        nodes.length === 1 ? step(nodes[0] ?? node, text) : nodes.flatMap((at) => step(at, text)),
      [node],
    );
  const all: Step = (node, text) => paths.flatMap((steps) => follow(steps, node, text));
  // Nearly every node is asked for a field or its first child, so these make no lists.
  if (selector === 0) return { all, first: (node) => node.firstNamedChild };
  if (typeof selector === "string" && /^[a-z_]+$/i.test(selector))
    return { all, first: (node) => node.field(selector) ?? node.childOfType(selector) };
  return {
    all,
    first(node, text) {
      for (const steps of paths) {
        const [found] = follow(steps, node, text);
        if (found) return found;
      }
      return undefined;
    },
  };
}

function compileStep(written: string): Step {
  const [, move = written, types, words] = /^(>\W+|[^:=]+)(?::([^=]+))?(?:=(.+))?$/.exec(written) ?? [];
  const [step, allowedTypes, allowedWords] = [compileMove(move), types?.split(","), words?.split(",")];
  if (!allowedTypes && !allowedWords) return step;
  return (node, text) =>
    step(node, text).filter(
      ({ type, start, end }) =>
        (allowedTypes?.includes(type) ?? true) && (allowedWords?.includes(text.slice(start, end)) ?? true),
    );
}

function compileMove(move: string): Step {
  if (move === ".") return (node) => [node];
  if (move === "..") return ({ parent }) => listOf(parent);
  if (move === "*") return (node) => node.namedChildren;
  if (move === "**") return descendantsOf;
  if (move === "+" || move === "-") return (node) => listOf(node.sibling(move === "+" ? 1 : -1));
  if (/^-?\d+$/.test(move)) return (node) => listOf(node.namedChildren.at(Number(move)));
  if (move.length > 1 && move.startsWith(">")) {
    const token = move.slice(1);
    return (node) => listOf(node.childOfType(token)?.sibling(1));
  }
  return ({ children }) => {
    const fields = children.filter(({ fieldName }) => fieldName === move);
    if (fields.length === 0) return children.filter(({ type }) => type === move);
    // The commas of a list may carry its field too.
    return fields.some(({ isNamed }) => isNamed) ? fields.filter(({ isNamed }) => isNamed) : fields;
  };
}

function descendantsOf(node: SyntaxNode): SyntaxNode[] {
  return node.namedChildren.flatMap((child) => [child, ...descendantsOf(child)]);
}
