// For each language of any checkouts: how many files parse, and whether replacing symbols with their own text
// changes a byte. With --ctags, compares the functions, methods and types with those of Universal Ctags.
// Usage: npm run bench:languages -- PATH[=LANGUAGE]... [--ctags] [--differences]
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import type { IndexView } from "../../src/index/view.ts";
import { hasFlag } from "../../src/model/facts.ts";
import { percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { replaceWithThemselves } from "./round-trip.ts";

type Row = Record<string, string | number>;

interface Tag {
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly kind: string;
}

/** For each of our languages: Ctags's parser, and its kinds that are functions, methods or types. */
const CTAGS: Readonly<Record<string, readonly [parser: string, kinds: string]>> = {
  python: ["Python", "class function member"],
  typescript: ["TypeScript", "class interface enum alias function generator method"],
  tsx: ["TypeScript", "class interface enum alias function generator method"],
  javascript: ["JavaScript", "class function generator method getter setter"],
  go: ["Go", "func struct interface type talias methodSpec"],
  rust: ["Rust", "function method struct enum interface typedef"],
  java: ["Java", "class interface enum annotation method"],
  csharp: ["C#", "class interface struct enum method"],
  c: ["C", "function struct union enum typedef"],
  cpp: ["C++", "function class struct union enum typedef"],
  ruby: ["Ruby", "class module method singletonMethod"],
  php: ["PHP", "class interface trait function"],
};

function tagsOf(root: string, language: string, paths: readonly string[]): Tag[] {
  const entry = CTAGS[language];
  if (!entry) throw new Error(`Add ${language} to the table of Ctags's parsers.`);
  const options = ["--options=NONE", "--quiet", `--language-force=${entry[0]}`, "--extras=-{anonymous}"];
  const output = execFileSync(
    "ctags",
    [...options, "--output-format=json", "--fields=NFnK", "--sort=no", "-f", "-", "-L", "-"],
    {
      cwd: root,
      input: paths.map((path) => `./${path}`).join("\n"),
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    },
  );
  const kinds = entry[1].split(" ");
  return output
    .split("\n")
    .flatMap((line) => (line === "" ? [] : [JSON.parse(line) as Tag]))
    .filter((tag) => kinds.includes(tag.kind))
    .map((tag) => ({ ...tag, path: tag.path.replace(/^\.\//, "") }));
}

/** A tag is found where a symbol of its name starts at or above its line and reaches it. */
function isFound(view: IndexView, tag: Tag): boolean {
  const compact = (name: string): string => name.replace(/\s/g, "");
  const name = compact(tag.name);
  return (view.outline(tag.path)?.symbols ?? []).some((symbol) => {
    if (tag.line < symbol.startLine || tag.line > symbol.endLine) return false;
    if (name === compact(symbol.name) || name.endsWith(`.${symbol.name}`)) return true;
    // Ctags names constructors and finalizers after their class.
    const isNamedAsClass = hasFlag(symbol, "constructor") || /constructor$|^finalizer$/.test(symbol.name);
    return isNamedAsClass && view.source(tag.path).text.startsWith(name.replace(/^~/, ""), symbol.nameStart);
  });
}

const SELF_REPLACEMENTS = 200;
const LIMIT = process.argv.includes("--differences") ? Infinity : 3;

function comparedWithCtags(view: IndexView, language: string, paths: readonly string[]): Row {
  const tags = language in CTAGS ? tagsOf(view.root, language, paths) : [];
  const missed = tags.filter((tag) => !isFound(view, tag));
  for (const { path, line, kind, name } of missed.slice(0, LIMIT))
    console.log(`only Ctags: ${path}:${line} ${kind} ${name}`);
  return { "Ctags finds": tags.length, Found: percent(tags.length - missed.length, tags.length, 2) };
}

async function measure(checkout: string, view: IndexView, only: string | undefined): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [language, files] of groupBy(view.files.all, (file) => file.language)) {
    if (language === null || (only ?? language) !== language) continue;
    const paths = files.map(({ path }) => path);
    const troubled = files.filter(({ reason }) => reason !== null);
    const { tried, changed, refused } = await replaceWithThemselves(view, paths, SELF_REPLACEMENTS);
    const troubles = [troubled.map(({ path, reason }) => `${path}: ${reason}`), changed, refused];
    for (const line of troubles.flatMap((each) => each.slice(0, LIMIT))) console.log(`${checkout}: ${line}`);
    rows.push({
      Language: language,
      Checkout: checkout,
      Files: files.length,
      Parse: percent(files.length - troubled.length, files.length, 0),
      Replaced: tried,
      Changed: changed.length,
      Refused: refused.length,
      ...(process.argv.includes("--ctags") && comparedWithCtags(view, language, paths)),
    });
  }
  return rows;
}

const checkouts = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
if (checkouts.length === 0) {
  console.error("Name at least one checkout: npm run bench:languages -- PATH... [--differences]");
  process.exit(2);
}
const rows = [];
for (const [checkout = "", only] of checkouts.map((argument) => argument.split("="))) {
  // A copy, so that no index is left in the checkout.
  const copy = mkdtempSync(join(tmpdir(), "pleat-languages-"));
  try {
    const source = resolve(process.env.INIT_CWD ?? ".", checkout);
    cpSync(source, copy, { recursive: true, filter: (path) => ![".git", ".pleat"].includes(basename(path)) });
    rows.push(...(await withView(copy, (view) => measure(basename(source), view, only))));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
printTable(rows);
