// The passages that match best, which may be tests, speak for the code around them. Names stand in for resolved uses.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { symbolOf } from "../passages.ts";
import { scorer, softmax } from "./model.ts";
import type { Role } from "./paths.ts";
import type { Scanned } from "./scan.ts";
import { type Measured, ownerNameOf } from "./signals.ts";

export type NeighbourSignals = {
  /** A likely passage uses it; a likely test does. */
  callee: number;
  testCallee: number;
  /** The chance of the passages above and below it. */
  beside: number;
  /** The share of its file that smaller files have too, as in a bundle. */
  copied: number;
};

interface Node {
  readonly passage: Scanned;
  readonly role: Role;
  readonly name: string | undefined;
  readonly owner: string | undefined;
  readonly chance: number;
  readonly signals: NeighbourSignals;
}

/** Set by rule, since the fitted weights depend on what comes of these. */
const firstScore = scorer({
  text: 2,
  coverage: 3,
  name: 0.5,
  owner: 1,
  titled: 1.5,
  qualified: 1,
  ownerNamed: 1,
  frame: 1,
  quote: 2,
  size: 0.5,
  type: -1,
});
const SEEDS = 15;
const MAX_HOLDERS = 12;
const MIN_COPIED_LINES = 6;

/** `fileScores` are logarithms of the files' odds. */
export function measureNeighbours(
  measured: readonly Measured[],
  fileScores: readonly number[],
): NeighbourSignals[] {
  const chances = softmax(measured.map(({ signals }, at) => firstScore(signals) + (fileScores[at] ?? 0) / 2));
  const nodes = measured.map(({ passage, role }, at): Node => {
    const symbol = symbolOf(passage);
    const signals = { callee: 0, testCallee: 0, beside: 0, copied: 0 };
    return {
      passage,
      role,
      name: symbol?.name,
      owner: symbol && ownerNameOf(symbol),
      chance: chances[at] ?? 0,
      signals,
    };
  });
  const holders = new Map<string, Node[]>();
  for (const node of nodes.filter(({ role }) => role !== "test"))
    for (const name of new Set(node.passage.declares.map((symbol) => symbol.name)))
      getOrCreate(holders, name, () => []).push(node);
  const sources = nodes.filter(({ role }) => role === "source");
  const tests = nodes.filter(({ role }) => role === "test");
  for (const [{ signals }, strength] of usedBy(sources, holders)) signals.callee = strength;
  for (const [{ signals }, strength] of usedBy(tests, holders)) signals.testCallee = strength;

  const total = chanceOf(sources);
  for (const [{ file }, inFile] of groupBy(nodes, ({ passage }) => passage.match)) {
    const isCopy = ({ name = "", passage: { words, codeLines } }: Node): boolean =>
      codeLines >= MIN_COPIED_LINES &&
      holders
        .get(name)
        ?.some(({ passage }) => passage.match.file.bytes < file.bytes && passage.words === words) === true;
    const copied = Math.sqrt(inFile.filter(isCopy).length / inFile.length);
    for (const [at, { signals }] of inFile.entries()) {
      const beside = (inFile[at - 1]?.chance ?? 0) + (inFile[at + 1]?.chance ?? 0);
      signals.beside = Math.sqrt(Math.min(1, beside / total));
      signals.copied = copied;
    }
  }
  return nodes.map(({ signals }) => signals);
}

function chanceOf(group: readonly Node[]): number {
  return group.reduce((sum, { chance }) => sum + chance, 0) || 1;
}

/** What the likeliest of a group use, each with how much that counts. */
function usedBy(group: readonly Node[], holders: ReadonlyMap<string, readonly Node[]>): [Node, number][] {
  const total = chanceOf(group);
  const reached = new Map<Node, number>();
  for (const seed of group.toSorted((a, b) => b.chance - a.chance).slice(0, SEEDS)) {
    for (const name of seed.passage.names.filter((each) => each !== seed.name)) {
      const meant = meantBy(seed, holders.get(name) ?? []);
      for (const node of meant)
        if (node !== seed) reached.set(node, (reached.get(node) ?? 0) + seed.chance / total / meant.length);
    }
  }
  return [...reached].map(([node, strength]) => [node, Math.sqrt(Math.min(1, strength))]);
}

/** A name means what its user's own type or file declares, if that has it. */
function meantBy(user: Node, all: readonly Node[]): readonly Node[] {
  const near = all.filter(({ passage }) => passage.match === user.passage.match);
  const nearest = near.filter(({ owner }) => owner === user.owner);
  const meant = nearest.length > 0 ? nearest : near.length > 0 ? near : all;
  return meant.length > MAX_HOLDERS ? [] : meant;
}
