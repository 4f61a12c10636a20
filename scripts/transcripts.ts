// Runs the manual's `console` examples, and writes their output into the pages. Run it with: npm run docs
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const at = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Each page's commands run in order, in a fresh copy of `docs/example`. */
export const PAGES = [
  "README.md",
  ...["getting-started", "reading", "references", "editing", "refactoring", "check", "utilities"].map(
    (name) => `docs/${name}.md`,
  ),
];

const TRANSCRIPT = /(?<=^```console\n)[^]*?(?=^```$)/gm;
const PRELUDE = `
  exec 2>&1
  pleat() { "$NODE" "$PLEAT" "$@"; }
  git() { command git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "$@"; }
`;

export function written(page: string): string {
  return readFileSync(at(page), "utf8").replaceAll("\r\n", "\n");
}

/** The page, with what each command prints now. */
export function replayed(page: string): string {
  const cwd = mkdtempSync(join(tmpdir(), "pleat-manual-"));
  const env = { ...process.env, NODE: process.execPath, PLEAT: at("dist/pleat.cjs"), PLEAT_DAEMON: "0" };
  const run = (command: string): string => {
    const { stdout, error } = spawnSync("bash", ["-c", PRELUDE + command], { cwd, env, encoding: "utf8" });
    if (error) throw error;
    return stdout;
  };
  try {
    cpSync(at("docs/example"), cwd, { recursive: true });
    run("git init --quiet && git add . && git commit --quiet -m Start");
    return written(page).replace(TRANSCRIPT, (transcript) =>
      [...transcript.matchAll(/^\$ (.*)\n/gm)].map(([line, command]) => line + run(command)).join(""),
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Blanks out what differs from run to run, and a packet's estimate of its own quality. */
export function comparable(text: string): string {
  return text.replace(/\b(applied|undid|version|packet|quality) p?[\da-f.]{4,}/g, "$1");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const page of PAGES) {
    const text = replayed(page);
    if (comparable(text) !== comparable(written(page))) writeFileSync(at(page), text);
  }
}
