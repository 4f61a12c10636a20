// A review at rising sizes. What matters most is added first, and so survives the smallest budget.
import { groupBy, uniqueBy } from "../base/collections.ts";
import { clip, listed, plural } from "../base/text.ts";
import { type Finding, type Skipped, describeFinding } from "../check/findings.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { isTestPath } from "../languages/registry.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import type { Use } from "./callers.ts";
import type { Review } from "./review.ts";
import { type TestsRun, describeRun, runItems, verdictOf } from "./run-reply.ts";
import type { CommandRun } from "./run.ts";
import { commandLine } from "./suite.ts";
import { type ChangeKind, type SymbolChange, hasOtherSignature } from "./symbols.ts";

export interface Place {
  name: string;
  path: string;
  line: number;
}

/** For a removed symbol, the place is that in the base. */
export interface ChangedSymbol extends Place {
  kind: string;
  change: ChangeKind;
  signature?: string;
  old_signature?: string;
  old_name?: string;
  old_path?: string;
}

export interface Caller extends Place {
  /** The changed symbol that it uses, by the name that it has there. */
  uses: string;
  possible?: true;
  /** That symbol is gone from where this looked for it. */
  dangling?: true;
}

export interface DiffResult {
  base: string;
  files: { path: string; change: "added" | "modified" | "deleted" }[];
  symbols: ChangedSymbol[];
  findings: Finding[];
  callers: Caller[];
  /** Changed code that no test reaches. */
  untested: Place[];
  /** A file that is selected whole has an entry of its own, at line 1. */
  tests: Place[];
  /** For a POSIX shell in the project's root. */
  commands: string[];
  /** Why more tests are selected than references lead to. */
  widened: string[];
  test_files: { selected: number; total: number };
  skipped: Skipped[];
  notes: string[];
  run?: TestsRun;
  /** How many entries of each list the budget left out. */
  omitted?: Record<string, number>;
}

type Lists = Omit<DiffResult, "base" | "test_files" | "run" | "omitted">;
type Item = { [List in keyof Lists]: { list: List; entry: Lists[List][number] } }[keyof Lists];

const ORDER: readonly ChangeKind[] = ["removed", "signature", "renamed", "moved", "body", "added"];
const FIRST_FEW = 10;
const SIGNATURE_LENGTH = 160;
/** The text gives the nearest of what needs no action, and counts the rest. JSON has all. */
const SHOWN = { testFiles: 5, testsOfFile: 2, callers: 4 };

export function diffLadder(review: Review, runs: readonly CommandRun[] | undefined): Ladder<DiffResult> {
  const { base, files, changes, report, selection, suiteSize } = review;
  const items = itemsOf(review, runs !== undefined);
  // The names of failures come before all else, and their details after the findings.
  const ofRun = runItems(runs ?? []);
  const early = ofRun.names + report.findings.length;
  const steps = ofRun.names + ofRun.details + items.length;
  const heading =
    files.length === 0
      ? `No change since ${base}.`
      : `${plural(files.length, "file")} and ${plural(changes.length, "symbol")} changed since ${base}; ${plural(report.findings.length, "new finding")}; ${selection.tests.size} of ${plural(suiteSize, "test file")} affected.`;
  return {
    steps,
    at(step): Answer<DiffResult> {
      const shown = {
        names: Math.min(step, ofRun.names),
        details: Math.min(Math.max(0, step - early), ofRun.details),
      };
      const count = step - shown.names - shown.details;
      const lists = listsOf(items.slice(0, count));
      const run = runs && ofRun.at(shown);
      const omitted: Record<string, number> = Object.fromEntries(
        [
          ["failures", ofRun.names - shown.names] as const,
          ["failure details", ofRun.details - shown.details] as const,
          ...[...groupBy(items.slice(count), ({ list }) => list)].map(
            ([list, { length }]) => [list, length] as const,
          ),
        ].filter(([, left]) => left > 0),
      );
      const leftOut = Object.entries(omitted).map(([list, left]) => `${left} ${list}`);
      const lines = [
        heading,
        ...(run ? describeRun(run) : []),
        ...describeLists(lists, changes, runs !== undefined),
        ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(", ")}. Raise the budget.`] : []),
      ];
      const counts = { selected: selection.tests.size, total: suiteSize };
      return {
        data: { base, ...lists, test_files: counts, run, ...(step < steps && { omitted }) },
        text: lines.join("\n"),
        isNegative: report.findings.length > 0 || (runs !== undefined && verdictOf(runs) !== "passed"),
      };
    },
  };
}

function itemsOf(review: Review, hasRun: boolean): Item[] {
  const { report, selection, changes, uses } = review;
  const items = <List extends keyof Lists>(list: List, entries: readonly Lists[List][number][]): Item[] =>
    entries.map((entry) => ({ list, entry }) as Item);
  const rankOf = ({ change, old, fresh, isImplied }: SymbolChange): number =>
    ORDER.indexOf(change) + (isImplied || isTestPath((fresh ?? old)?.file.path ?? "") ? ORDER.length : 0);
  const sorted = changes.toSorted((a, b) => rankOf(a) - rankOf(b));
  const isBreaking = (change: SymbolChange): boolean => rankOf(change) < ORDER.indexOf("body");
  const urgencyOf = ({ isDangling, of, isCertain, path }: Use): number =>
    isDangling ? 0 : (isBreaking(of) ? 1 : 5) + (isCertain ? 0 : 2) + Number(isTestPath(path));
  const callers = uniqueBy(
    uses.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)),
    ({ path, line, of }) => `${line} ${path} ${sorted.indexOf(of)}`,
  );
  const callersAt = (least: number, most: number): Item[] =>
    items(
      "callers",
      callers.filter((use) => urgencyOf(use) >= least && urgencyOf(use) <= most).map(callerOf),
    );
  const ranked = [...selection.tests].flatMap(([path, tests]) =>
    (tests.length > 0 ? tests.map(placeOf) : [{ name: path, path, line: 1 }]).map((place, turn) => ({
      place,
      turn,
    })),
  );
  const commands = items("commands", review.commands.map(commandLine));
  const [breaking, others] = [true, false].map((wanted) =>
    items("symbols", sorted.filter((change) => isBreaking(change) === wanted).map(symbolOf)),
  ) as [Item[], Item[]];
  const groups = [
    callersAt(0, 0),
    breaking,
    hasRun ? [] : commands,
    items("widened", selection.widened),
    items("notes", review.notes),
    callersAt(1, 4),
    items("untested", review.untested.map(placeOf)),
    others,
    items(
      "tests",
      ranked.sort((a, b) => a.turn - b.turn).map(({ place }) => place),
    ),
    callersAt(5, Infinity),
    items("files", review.files),
  ];
  // One long list must not crowd out the start of the next.
  return [
    ...items("findings", report.findings),
    ...groups.flatMap((group) => group.slice(0, FIRST_FEW)),
    ...groups.flatMap((group) => group.slice(FIRST_FEW)),
    ...(hasRun ? commands : []),
    ...items("skipped", report.skipped),
  ];
}

function listsOf(items: readonly Item[]): Lists {
  const lists: Lists = {
    files: [],
    symbols: [],
    findings: [],
    callers: [],
    untested: [],
    tests: [],
    commands: [],
    widened: [],
    skipped: [],
    notes: [],
  };
  for (const { list, entry } of items) (lists[list] as unknown[]).push(entry);
  return lists;
}

function placeOf({ qualifiedName, file, startLine }: IndexedSymbol): Place {
  return { name: qualifiedName, path: file.path, line: startLine };
}

function symbolOf({ change, old, fresh }: SymbolChange): ChangedSymbol {
  const symbol = (fresh ?? old) as IndexedSymbol;
  // The base may show in the open what is restricted now, here or wherever it has gone.
  const isComparable =
    old && fresh && !fresh.isRestricted && !fresh.signature.includes("\u2588") && change !== "body";
  const isOther = isComparable && hasOtherSignature(old, fresh);
  return {
    ...placeOf(symbol),
    kind: symbol.kind,
    change,
    ...((isOther || change === "added") && { signature: symbol.signature }),
    ...(isOther && { old_signature: old.signature }),
    ...(old && fresh && old.qualifiedName !== fresh.qualifiedName && { old_name: old.qualifiedName }),
    ...(old && fresh && old.file.path !== fresh.file.path && { old_path: old.file.path }),
  };
}

function callerOf({ path, line, user, of, isCertain, isDangling }: Use): Caller {
  const used = isDangling === undefined ? (of.fresh ?? of.old) : of.old;
  return {
    name: user?.qualifiedName ?? "",
    path,
    line,
    uses: used?.qualifiedName ?? "",
    ...(!isCertain && { possible: true }),
    ...(isDangling && { dangling: true }),
  };
}

function describeLists(lists: Lists, changes: readonly SymbolChange[], hasRun: boolean): string[] {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => ` ${line}`)] : [];
  const byFile = <T extends Place>(
    places: readonly T[],
    describe: (place: T) => string,
    limit = Infinity,
  ): string[] =>
    [...groupBy(places, ({ path }) => path)].map(([path, inFile]) => {
      const described = inFile.map(describe).filter(Boolean);
      return described.length > 0 ? `${path}: ${listed(described, limit, ", ")}` : path;
    });
  const mayBreak = new Set(
    lists.symbols.flatMap(({ name, change, old_signature }) =>
      change === "signature" || old_signature ? name : [],
    ),
  );
  const tests = byFile(
    lists.tests,
    ({ name, path }) => (name === path ? "" : clip(name, 60)),
    SHOWN.testsOfFile,
  );
  const withSymbols = new Set(changes.flatMap(({ old, fresh }) => [old?.file.path, fresh?.file.path]));
  const otherFiles = lists.files.filter(({ path }) => !withSymbols.has(path));
  const callers = [
    ...groupBy(lists.callers, ({ uses, dangling }) => `${uses}${dangling ? ", which is gone" : ""}`),
  ];
  return [
    ...section("Findings:", lists.findings.map(describeFinding)),
    ...section("Changed:", [
      ...[...groupBy(lists.symbols, ({ path }) => path)].flatMap(([path, symbols]) => [
        path,
        ...describeSymbols(symbols),
      ]),
      ...[...groupBy(otherFiles, ({ change }) => change)].map(
        ([change, alike]) => `${alike.map(({ path }) => path).join(", ")} (${change})`,
      ),
    ]),
    ...section(
      "Callers outside the change:",
      callers.map(([used, ofOne]) => {
        const limit = ofOne[0]?.dangling || mayBreak.has(used) ? Infinity : SHOWN.callers;
        const places = byFile(
          ofOne.slice(0, limit),
          ({ name, line, possible }) => `${line}${name && ` ${name}`}${possible ? " (possible)" : ""}`,
        );
        return `of ${used}: ${places.join("; ")}${ofOne.length > limit ? `; +${ofOne.length - limit} more in refs` : ""}`;
      }),
    ),
    ...section(
      "No test reaches:",
      byFile(lists.untested, ({ name }) => name),
    ),
    ...section("Tests:", [
      ...tests.slice(0, SHOWN.testFiles),
      ...(tests.length > SHOWN.testFiles ? [`+${plural(tests.length - SHOWN.testFiles, "more file")}`] : []),
    ]),
    ...section("Widened, as:", lists.widened),
    ...section("Run:", hasRun ? [] : lists.commands),
    ...lists.notes,
  ];
}

function describeSymbols(symbols: readonly ChangedSymbol[]): string[] {
  const labelOf = ({ change, old_path, old_signature, name }: ChangedSymbol): string =>
    `${change}${old_path ? ` from ${old_path}` : ""}${old_signature ? `\0${name}` : ""}`;
  return [...groupBy(symbols, labelOf)].map(([label, alike]) => {
    const described = alike.map(({ name, line, change, old_name, old_signature, signature = "" }) => {
      const signatures = old_signature
        ? `: ${clip(old_signature, SIGNATURE_LENGTH)} => ${clip(signature, SIGNATURE_LENGTH)}`
        : "";
      return `${old_name ? `${old_name} => ` : ""}${name}${change === "removed" ? "" : ` ${line}`}${signatures}`;
    });
    return ` ${label.split("\0")[0]} ${described.join(", ")}`;
  });
}
