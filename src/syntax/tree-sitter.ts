import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { brotliDecompressSync } from "node:zlib";
import type { Tree } from "web-tree-sitter";
import { builtFile } from "../base/installation.ts";
import { wordSet } from "../base/text.ts";
import { expandParseTable, readGrammarTables } from "./tree-grammar.ts";
import { type SyntaxTree, readTree } from "./tree-memory.ts";
import { type TreeRuntime, startTreeRuntime } from "./tree-runtime.ts";

export { type SyntaxTree, nestedTooDeeply } from "./tree-memory.ts";

export type Parse = (text: string) => SyntaxTree;

/** The message of a tree's only error, where that is a missing token which the grammar hides, such as a newline. */
export const HIDDEN_TOKEN_MISSING = "incomplete statement";

/** A process that parses less than this would not earn back the time that expanding a table takes. */
const LENGTH_BEFORE_EXPANDING = 200_000;

let startedRuntime: Promise<TreeRuntime> | undefined;
const grammars = new Map<string, Promise<Parse>>();

/** `name` is a key of some language's `grammars.json`. `comments` are more types of comment. */
export function loadGrammar(name: string, comments = ""): Promise<Parse> {
  let grammar = grammars.get(name);
  if (!grammar) grammars.set(name, (grammar = createParser(name, wordSet(comments))));
  return grammar;
}

export async function grammarBytes(name: string): Promise<Buffer> {
  return brotliDecompressSync(await readFile(fileOf(name)));
}

/** A language may be read by a parser of another kind. */
export function hasGrammar(name: string): boolean {
  return existsSync(fileOf(name));
}

function fileOf(name: string): string {
  return builtFile(`assets/grammars/${name}.wasm.br`);
}

async function createParser(name: string, comments: ReadonlySet<string>): Promise<Parse> {
  const runtime = await (startedRuntime ??= startTreeRuntime());
  const { Language, Parser } = runtime.library;
  const language = await Language.load(await grammarBytes(name));
  const parser = new Parser().setLanguage(language);
  const tables = readGrammarTables(runtime.view(), language, comments);
  let lengthUntilExpanding = LENGTH_BEFORE_EXPANDING;
  return (text) => {
    lengthUntilExpanding -= text.length;
    if (lengthUntilExpanding < 0) {
      lengthUntilExpanding = Infinity;
      expandParseTable(runtime, language);
    }
    const tree = runtime.parseInTime(parser, text);
    try {
      const { id, hasError } = tree.rootNode;
      const copy = readTree(runtime.view(), tables, id, text);
      if (hasError && copy.errors.length === 0)
        copy.errors.push({ start: hiddenErrorStart(tree), message: HIDDEN_TOKEN_MISSING });
      return copy;
    } finally {
      tree.delete();
    }
  };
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
