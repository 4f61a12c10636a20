// Compares call edges with each language's type checker, beside codegraph's on the same calls.
// Usage: npm run bench:refs -- [corpus...] [--no-peer] [--misses]
import { groupBy } from "../../src/base/collections.ts";
import { codegraphCalls, indexWithCodegraph } from "../support/codegraph.ts";
import { type CorpusName, copyOfCorpus, corpus } from "../support/corpora.ts";
import { chosenCorpora, percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { isTarget, judgePleat, type Judgement, describeMiss } from "./judge.ts";
import type { OracleUse } from "./oracle.ts";
import { usesIn } from "./oracles.ts";

/** The peer has one kind of edge, and places it at the start of the call's whole expression. */
async function judgePeer(root: string, calls: OracleUse[]): Promise<Judgement[]> {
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
      use: call,
      hasSymbol: true,
      claimsCertain: here.length > 0,
      isCertainlyRight: isRight,
      isPossiblyRight: isRight,
      claimed: "",
    };
  });
}

function score(name: CorpusName, tool: string, judgements: Judgement[]) {
  const claims = judgements.filter(({ claimsCertain }) => claimsCertain);
  const intoProject = judgements.filter(({ use }) => use.verdict === "project");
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

const rows = [];
for (const name of chosenCorpora()) {
  // Where the oracle cannot tell, neither tool can be called right or wrong.
  const calls = usesIn(corpus(name)).filter(({ isCall, verdict }) => isCall && verdict !== "unknown");
  const root = copyOfCorpus(name);
  const ours = await withView(root, (view) => judgePleat(view, calls));
  if (process.argv.includes("--misses"))
    for (const miss of ours.flatMap((each) => describeMiss(each) ?? [])) console.log(miss);
  rows.push(score(name, "Pleat", ours));
  if (!process.argv.includes("--no-peer")) rows.push(score(name, "codegraph", await judgePeer(root, calls)));
}
printTable(rows);
