// Runs the commonest commands on a tiny project, and saves the bytecode that V8 made for them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { saveBytecode } from "../dist/bundle-loader.js";

const FILES = {
  "a.py": "import os\nclass Cart:\n    def total(self, rate=1):\n        return self.total(os.sep)\n",
  "b.ts": "export class Tax { rate(n: number): number { const m = [n]; return this.rate(m[0]); } }\n",
  "c.go": "package c\ntype Box struct{ n int }\nfunc (b *Box) Open() int { x := b.n; return x + b.Open() }\n",
};

const COMMANDS = [
  ["graph", "--budget", "70"],
  ["search", "rate"],
  ["expand", "Cart.total"],
  ["refs", "Open"],
  ["context", "--budget", "300", "the total is wrong"],
  ["check", "b.ts"],
  ["patch", '{"target_node": "Cart.total", "action": "REPLACE_TEXT", "old": "rate=1", "new": "rate=2"}'],
];

const project = mkdtempSync(join(tmpdir(), "pleat-build-"));
try {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
  await saveBytecode(async ({ runCli }) => {
    for (const command of COMMANDS) await runCli([...command, "--project", project]);
  });
} finally {
  rmSync(project, { recursive: true, force: true });
}
