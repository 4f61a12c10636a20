import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PleatError } from "../../src/base/errors.ts";
import { extensionOf } from "../../src/base/paths.ts";
import { slice } from "../../src/base/positions.ts";
import { replaceNode } from "../../src/edit/actions/replace-node.ts";
import { openFile } from "../../src/edit/open-file.ts";
import { ACTIONS, type Patch } from "../../src/edit/patch.ts";
import { isEffective, planPatches } from "../../src/edit/plan.ts";
import { type IndexedSymbol, addressOf } from "../../src/index/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { FIELDS } from "../../src/model/editor.ts";
import { excerptOf } from "../../src/read/excerpt.ts";
import { symbolTarget } from "../../src/read/targets.ts";
import { loadTypeScript } from "../support/typescript.ts";
import { FRESH, samplePatch } from "./samples.ts";
import { picker } from "./picker.ts";

const FAMILIES = ["python", "javascript", "go"];

function outlinesOf(view: IndexView) {
  return [...view.outlines()].filter(
    ({ language, symbols }) => FAMILIES.includes(language.family) && symbols.length > 0,
  );
}

/** Every symbol goes through the action; each file's outermost symbols also go through a whole plan, to bytes. */
export async function replaceWithOwnText(view: IndexView) {
  const counts = { symbols: 0, changed: 0 };
  for (const outline of outlinesOf(view)) {
    const file = await openFile(view, outline.path);
    const outermost: Patch[] = [];
    let end = 0;
    for (const symbol of outline.symbols) {
      const value = slice(file.visible, symbol);
      const patch: Patch = { target_node: addressOf(symbol), action: "REPLACE_NODE", value };
      const edits = await replaceNode({
        patch,
        value,
        file,
        symbol,
        excerpt: excerptOf(view, symbolTarget(symbol)),
        note: console.error,
      });
      counts.symbols++;
      if (edits.some((edit) => edit.text !== slice(file.raw, edit).replaceAll("\r\n", "\n")))
        counts.changed++;
      if (symbol.start >= end && outermost.length < 50) outermost.push(patch);
      end = Math.max(end, symbol.end);
    }
    if ((await planPatches(view, outermost)).changes.some(isEffective)) counts.changed++;
  }
  return counts;
}

// The actions after these take more than one symbol, and have benchmarks of their own.
const SAMPLED = ACTIONS.slice(0, ACTIONS.indexOf("REWRITE"));

export async function sampleEdits(view: IndexView, count: number) {
  const pick = picker(1);
  const outlines = outlinesOf(view).filter(({ syntaxErrors }) => syntaxErrors.length === 0);
  const folder = mkdtempSync(join(tmpdir(), "pleat-edits-"));
  const results = new Map<string, string>();
  const counts = { edits: 0, refused: 0, "changed outside": 0, invalid: 0 };
  while (counts.edits < count) {
    const symbol = pick(pick(outlines).symbols);
    const action = SAMPLED[counts.edits % SAMPLED.length] as Patch["action"];
    const patch = samplePatch(action, pick(FIELDS), symbol, view.source(symbol.file.path).text, pick);
    if (!patch) continue;
    counts.edits++;
    const label = `${action} ${patch.field ?? ""} ${patch.target_node}`;
    try {
      for (const { path, file, result, after } of (await planPatches(view, [patch])).changes) {
        if (!after || !result) continue;
        const copy = join(folder, `${results.size}${extensionOf(path)}`);
        writeFileSync(copy, after);
        results.set(copy, label);
        if (!file || staysInside(patch, symbol, file.raw, result.raw)) continue;
        counts["changed outside"]++;
        console.error(`changed outside: ${label}`);
      }
    } catch (error) {
      if (!(error instanceof PleatError)) throw new Error(label, { cause: error });
      counts.refused++;
      console.error(
        `refused: ${label}: ${error.code} ${error.message.replaceAll("\n", " | ").slice(0, 220)}`,
      );
    }
  }
  for (const [copy, problem] of invalidAmong([...results.keys()])) {
    counts.invalid++;
    console.error(`invalid: ${results.get(copy)}: ${problem}`);
  }
  rmSync(folder, { recursive: true });
  return counts;
}

/** Judged from the two texts alone, not from the edits that Pleat says it made. */
function staysInside({ action }: Patch, symbol: IndexedSymbol, before: string, after: string): boolean {
  if (action === "RENAME") {
    const plain = (text: string) =>
      text.replaceAll(FRESH, symbol.name).replaceAll(`${symbol.name}: ${symbol.name}`, symbol.name);
    return plain(before) === plain(after);
  }
  if (action === "ADD_IMPORT" || action.startsWith("INSERT")) {
    // Nothing but blanks may go.
    let at = 0;
    for (const character of before.replace(/\s/g, ""))
      if ((at = after.indexOf(character, at) + 1) === 0) return false;
    if (action === "ADD_IMPORT") return true;
  }
  const lines = before.split("\n");
  const isTrivia = (line: string | undefined) => line !== undefined && /^\s*(?:$|#|\/\/|\/?\*)/.test(line);
  let first = before.slice(0, Math.min(symbol.start, symbol.doc?.start ?? Infinity)).split("\n").length - 1;
  let last = symbol.endLine;
  while (isTrivia(lines[first - 1])) first--;
  while (isTrivia(lines[last])) last++;
  const head = lines.slice(0, first).join("\n");
  // A deletion may take imports along, so it is held to what lies below the last of them.
  const lastImport = symbol.file.imports.findLast(({ end }) => end <= head.length);
  const below = head
    .slice(lastImport?.end)
    .replace(/^.*\n(?:\)\n)?/, "")
    .trim();
  const keepsHead = action === "DELETE_NODE" && lastImport ? after.includes(below) : after.startsWith(head);
  return keepsHead && after.endsWith(lines.slice(last).join("\n"));
}

const PYTHON_PARSER = `
import ast, sys
for path in sys.stdin.read().split():
    try: ast.parse(open(path, "rb").read())
    except SyntaxError as error: print(f"{path}:{error}")`;

/** By Python's `ast`, `gofmt -e` and the TypeScript compiler's parser. */
function invalidAmong(paths: string[]): Map<string, string> {
  const having = (pattern: RegExp) => paths.filter((path) => pattern.test(path));
  const output = (command: string, args: string[], input = "") => {
    const { error, stdout, stderr } = spawnSync(command, args, { input, encoding: "utf8" });
    if (error) throw error;
    return command === "gofmt" ? stderr : stdout + stderr;
  };
  const problems = [
    ...output("python3", ["-W", "ignore", "-c", PYTHON_PARSER], having(/\.py$/).join("\n")).split("\n"),
    ...(having(/\.go$/).length > 0 ? output("gofmt", ["-e", "-l", ...having(/\.go$/)]).split("\n") : []),
    ...having(/\.[jt]sx?$/).flatMap((path) => {
      const [problem] = loadTypeScript().createSourceFile(
        path,
        readFileSync(path, "utf8"),
        99,
      ).parseDiagnostics;
      return problem ? `${path}:${problem.messageText}` : [];
    }),
  ];
  return new Map(problems.filter(Boolean).map((line) => [line.slice(0, line.indexOf(":", 2)), line]));
}
