// Parses every Nth source file of a folder and does nothing else. Prints the milliseconds that took.
import { readFileSync, readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { parseSource } from "../../src/languages/javascript/parse.ts";
import { loadGrammar } from "../../src/syntax/tree-sitter.ts";

const [root, share, shares] = process.argv.slice(2);
const GRAMMARS: Record<string, string> = { ".py": "python", ".go": "go" };
const files = readdirSync(root, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && /(?<!\.min)\.(?:py|go|ts|js)$/.test(entry.name))
  .filter((_, index) => index % Number(shares) === Number(share));

const started = performance.now();
for (const { parentPath, name } of files) {
  const text = readFileSync(join(parentPath, name), "utf8");
  const grammar = GRAMMARS[extname(name)];
  if (grammar) (await loadGrammar(grammar))(text);
  else parseSource(text, name);
}
console.log(performance.now() - started);
