// Runs the commonest commands on a tiny project, and saves the bytecode that V8 made for them.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FIRST_INDEX_FLAGS, saveBytecode } from "../dist/bundle-loader.js";

const FILES = {
  "a.py": "import os\nclass Cart:\n    def total(self, rate=1):\n        return self.total(os.sep)\n",
  "b.ts": "export class Tax { rate(n: number): number { const m = [n]; return this.rate(m[0]); } }\n",
  "c.go": "package c\ntype Box struct{ n int }\nfunc (b *Box) Open() int { x := b.n; return x + b.Open() }\n",
};

const COMMANDS = [
  ["expand", "Cart.total"],
  ["search", "rate"],
  ["refs", "Open"],
  ["graph", "--budget", "70"],
  ["context", "--budget", "300", "the total is wrong"],
  ["check", "b.ts"],
  ["patch", '{"target_node": "Cart.total", "action": "REPLACE_TEXT", "old": "rate=1", "new": "rate=2"}'],
];

const saveFor = (commands, project) => saveBytecode(commands.map((args) => [...args, "--project", project]));

const FIRST_INDEX = [["index", "--force"]];

const [script, indexed] = process.argv.slice(1);
if (indexed) await saveFor(FIRST_INDEX, indexed);
else {
  const project = mkdtempSync(join(tmpdir(), "pleat-build-"));
  try {
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
    // Most projects are under git. Where it is missing, a little less is compiled.
    spawnSync("git", ["init", "--quiet", project], { env: { PATH: process.env.PATH } });
    await saveFor(COMMANDS, project);
    if (process.version.startsWith("v20."))
      execFileSync(process.execPath, [...FIRST_INDEX_FLAGS, script, project], { stdio: "inherit" });
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}
