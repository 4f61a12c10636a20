// Prints a file's syntax tree as a language's description sees it. Build first.
// Usage: npx tsx scripts/syntax-tree.ts GRAMMAR FILE
import { readFileSync } from "node:fs";
import { ignoreClosedPipe } from "../src/cli/output.ts";
import type { SyntaxNode } from "../src/syntax/syntax-node.ts";
import { hasGrammar, loadGrammar } from "../src/syntax/tree-sitter.ts";

const [grammar, file] = process.argv.slice(2);
if (!grammar || !file || !hasGrammar(grammar)) {
  console.error("Give a grammar that a grammars.json lists and the build has copied, and then a file.");
  process.exit(2);
}

const text = readFileSync(file, "utf8");
const { root, errors } = (await loadGrammar(grammar))(text);

function print(node: SyntaxNode, indent: string): void {
  const field = node.fieldName ? `${node.fieldName}: ` : "";
  const leaf = node.children.length === 0 ? JSON.stringify(text.slice(node.start, node.end)) : "";
  console.log(`${indent}${field}${node.isNamed ? `${node.type} ${leaf}`.trimEnd() : leaf}`);
  for (const child of node.children) print(child, `${indent}  `);
}

ignoreClosedPipe();
print(root, "");
for (const { start, message } of errors) console.log(`Syntax error at offset ${start}: ${message}`);
