import { readFile } from "node:fs/promises";
import type { Parser, Tree } from "web-tree-sitter";
import { PleatError } from "../../base/errors.ts";
import { builtFile } from "../../base/installation.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Span } from "../../base/positions.ts";
import type { SyntaxProblem } from "../facts.ts";
import { SyntaxNode } from "./syntax-node.ts";

export interface SyntaxTree {
  readonly root: SyntaxNode;
  readonly comments: Span[];
  readonly errors: SyntaxProblem[];
}

export type Parse = (text: string) => SyntaxTree;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const grammars = new Map<string, Promise<Parse>>();

/** `name` is one of the grammars that `scripts/assets.js` copies. */
export function loadGrammar(name: string): Promise<Parse> {
  let grammar = grammars.get(name);
  if (!grammar) grammars.set(name, (grammar = createParser(name)));
  return grammar;
}

async function createParser(name: string): Promise<Parse> {
  runtime ??= import("web-tree-sitter").then(async (library) => {
    await library.Parser.init({ locateFile: () => builtFile("assets/web-tree-sitter.wasm") });
    return library;
  });
  const library = await runtime;
  const language = await library.Language.load(await readFile(builtFile(`assets/grammars/${name}.wasm`)));
  const parser = new library.Parser().setLanguage(language);
  return (text) => {
    const tree = parseInTime(parser, text);
    try {
      return copyTree(tree, text);
    } finally {
      tree.delete();
    }
  };
}

function parseInTime(parser: Parser, text: string): Tree {
  const deadline = performance.now() + LIMITS.parseMilliseconds;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (tree) return tree;
  // A cancelled parser would otherwise carry on with this text next time.
  parser.reset();
  throw new PleatError("LIMIT_EXCEEDED", `parsing took over ${LIMITS.parseMilliseconds / 1000} s`);
}

export function nestedTooDeeply(): PleatError {
  return new PleatError("LIMIT_EXCEEDED", `nested deeper than ${LIMITS.nesting} levels`);
}

function copyTree(tree: Tree, text: string): SyntaxTree {
  const { language, rootNode } = tree;
  const isBroken = rootNode.hasError;
  const comments: Span[] = [];
  const errors: SyntaxProblem[] = [];
  const cursor = tree.walk();

  function copy(parent: SyntaxNode | undefined, depth: number): SyntaxNode | undefined {
    if (depth > LIMITS.nesting) throw nestedTooDeeply();
    const typeId = cursor.nodeTypeId;
    const type = language.types[typeId] ?? "ERROR";
    const start = cursor.startIndex;
    const end = cursor.endIndex;
    if (type.endsWith("comment")) {
      comments.push({ start, end: start + text.slice(start, end).trimEnd().length });
      return undefined;
    }
    if (type === "ERROR") errors.push({ start, message: "unexpected syntax" });
    else if (isBroken && start === end && cursor.nodeIsMissing)
      errors.push({ start, message: `missing ${type}` });
    const fieldName = language.fields[cursor.currentFieldId] ?? undefined;
    const node = new SyntaxNode(type, fieldName, cursor.nodeIsNamed, start, end, parent);
    if (cursor.gotoFirstChild()) {
      const children: SyntaxNode[] = [];
      do {
        const child = copy(node, depth + 1);
        if (child) children.push(child);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      node.children = children;
    }
    return node;
  }

  try {
    const root = copy(undefined, 0) as SyntaxNode;
    // A missing token that the grammar hides, such as a newline, has no node.
    if (isBroken && errors.length === 0)
      errors.push({ start: hiddenErrorStart(tree), message: "incomplete statement" });
    return { root, comments, errors };
  } finally {
    cursor.delete();
  }
}

function hiddenErrorStart(tree: Tree): number {
  let node = tree.rootNode;
  for (
    let inner: typeof node | undefined = node;
    inner;
    inner = node.children.find((child) => child.hasError)
  ) {
    node = inner;
  }
  return node.startIndex;
}
