// Compares call edges with each language's type checker, beside codegraph's on the same calls.
// Usage: npm run bench:refs -- [corpus...] [--no-peer] [--misses]
import { groupBy } from "../../src/base/collections.ts";
import type { IndexedSymbol } from "../../src/index/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { overriddenBy } from "../../src/read/refs/hierarchy.ts";
import { codegraphCalls, indexWithCodegraph } from "../support/codegraph.ts";
import { type CorpusName, copyOfCorpus, corpus } from "../support/corpora.ts";
import { chosenCorpora, percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { goCalls } from "./go.ts";
import type { CallOracle, OracleCall } from "./oracle.ts";
import { pythonCalls } from "./python.ts";
import { typescriptCalls } from "./typescript.ts";

const ORACLES: Record<CorpusName, CallOracle> = {
  django: pythonCalls,
  effect: typescriptCalls,
  three: typescriptCalls,
  go: goCalls,
};

/** What one tool made of one call. */
interface Judgement {
  call: OracleCall;
  claimsCertain: boolean;
  isCertainlyRight: boolean;
  isPossiblyRight: boolean;
  claimed: string;
}

interface Declared {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
}

/** Both tools are judged by this. Declarations of one name in one file, such as overloads, are told apart by their lines. */
function isTarget(call: OracleCall, { path, name, startLine, endLine }: Declared): boolean {
  return call.targets.some(
    (target) =>
      target.path === path &&
      target.line >= startLine &&
      target.line <= endLine &&
      (target.name === name || target.line === startLine),
  );
}

function declaredAs({ file, name, startLine, endLine }: IndexedSymbol): Declared {
  return { path: file.path, name, startLine, endLine };
}

function judgePleat(view: IndexView, calls: OracleCall[]): Judgement[] {
  return [...groupBy(calls, ({ path }) => path)].flatMap(([path, inFile]) => {
    const links = groupBy(view.files.get(path) ? view.linksFrom(path) : [], ({ start }) => start);
    return inFile.map((call) => {
      const here = links.get(call.start) ?? [];
      const named = here.flatMap((link) => view.targetOf(link) ?? []);
      const claimsCertain = here.some((link) => link.isCertain);
      const isNamed = named.some((symbol) => isTarget(call, declaredAs(symbol)));
      // As `refs` lists it: under every symbol of the name if it is loose, and under each override of what it names.
      const wanted = isNamed
        ? []
        : call.targets
            .flatMap((target) => view.outline(target.path)?.named(call.name) ?? [])
            .filter((symbol) => isTarget(call, declaredAs(symbol)));
      const isListed = wanted.some(
        (symbol) =>
          here.some((link) => !link.target) ||
          overriddenBy(view, symbol).some((base) => named.includes(base)),
      );
      const claimed =
        named.map((symbol) => `${symbol.file.path}:${symbol.startLine}`).join(" ") ||
        (here.length > 0 ? "loose" : "no edge");
      return {
        call,
        claimsCertain,
        isCertainlyRight: claimsCertain && isNamed,
        isPossiblyRight: isNamed || isListed,
        claimed,
      };
    });
  });
}

/** The peer has one kind of edge, and places it at the start of the call's whole expression. */
async function judgePeer(root: string, calls: OracleCall[]): Promise<Judgement[]> {
  indexWithCodegraph(root);
  const edges = groupBy(await codegraphCalls(root), ({ path, name }) => `${path} ${name}`);
  const sites = groupBy(calls, ({ path, name }) => `${path} ${name}`);
  return calls.map((call) => {
    const key = `${call.path} ${call.name}`;
    const above = (edges.get(key) ?? []).filter(({ line }) => line <= call.line && line >= call.line - 3);
    const exact = above.filter(({ line }) => line === call.line);
    const here =
      exact.length > 0
        ? exact
        : above.filter(({ line }) => !sites.get(key)?.some((other) => other.line === line));
    const isRight = here.some(({ target }) => isTarget(call, target));
    return {
      call,
      claimsCertain: here.length > 0,
      isCertainlyRight: isRight,
      isPossiblyRight: isRight,
      claimed: "",
    };
  });
}

function score(name: CorpusName, tool: string, judgements: Judgement[]) {
  const claims = judgements.filter(({ claimsCertain }) => claimsCertain);
  const intoProject = judgements.filter(({ call }) => call.verdict === "project");
  return {
    Corpus: name,
    Tool: tool,
    Calls: judgements.length,
    "Into the project": intoProject.length,
    "Certain and right": percent(
      claims.filter(({ isCertainlyRight }) => isCertainlyRight).length,
      claims.length,
    ),
    "Found as certain": percent(
      intoProject.filter(({ isCertainlyRight }) => isCertainlyRight).length,
      intoProject.length,
    ),
    "Found at all": percent(
      intoProject.filter(({ isPossiblyRight }) => isPossiblyRight).length,
      intoProject.length,
    ),
  };
}

function printMisses(judgements: Judgement[]) {
  for (const { call, claimsCertain, isCertainlyRight, isPossiblyRight, claimed } of judgements) {
    if (isCertainlyRight || (!claimsCertain && call.verdict !== "project")) continue;
    const kind = claimsCertain ? "wrong" : isPossiblyRight ? "possible" : "dropped";
    const wanted = call.targets.map(({ path, line }) => `${path}:${line}`).join(" ") || call.verdict;
    console.log(`${kind} ${call.path}:${call.line} ${call.name}: ${claimed}, not ${wanted}`);
  }
}

const rows = [];
for (const name of chosenCorpora()) {
  // Where the oracle cannot tell, neither tool can be called right or wrong.
  const calls = (await ORACLES[name](corpus(name))).filter(({ verdict }) => verdict !== "unknown");
  const root = copyOfCorpus(name);
  const ours = await withView(root, (view) => judgePleat(view, calls));
  if (process.argv.includes("--misses")) printMisses(ours);
  rows.push(score(name, "Pleat", ours));
  if (!process.argv.includes("--no-peer")) rows.push(score(name, "codegraph", await judgePeer(root, calls)));
}
printTable(rows);
