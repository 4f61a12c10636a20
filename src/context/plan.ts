import { linesBetween } from "../base/positions.ts";
import { groupBy } from "../base/collections.ts";
import { sha256 } from "../base/hashes.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { isRoutineKind } from "../model/facts.ts";
import { behaviourOf } from "../read/contracts/behaviour.ts";
import { type Contract, contractOf } from "../read/contracts/contract.ts";
import { renderContract } from "../read/contracts/render.ts";
import { symbolTarget } from "../read/targets.ts";
import { type Digest, evidenceLine } from "./evidence.ts";
import type { Layer } from "./modes.ts";
import { symbolOf } from "./passages.ts";
import { type Piece, type Pieces, cutIntoPieces, estimateTokens } from "./pieces.ts";
import type { Candidate } from "./ranking/rank.ts";
import { type Packing, type Selection, selectSource } from "./select.ts";

/** One addition to a packet. */
export type Step = { readonly tokens: number } & (
  | { readonly is: "map"; readonly path: string; readonly chance: number }
  | { readonly is: "contract"; readonly symbol: IndexedSymbol; readonly contract: Contract }
  /** `escalated` says why a contract was not enough. */
  | { readonly is: "source"; readonly pieces: readonly Piece[]; readonly escalated?: string }
  | {
      readonly is: "evidence";
      readonly digest: Digest;
      readonly index: number;
      readonly isEssential: boolean;
    }
);

export interface Plan extends Omit<Selection, "pieces"> {
  /** Any number of these, taken from the start, makes a packet with the layers in their shares. */
  readonly steps: readonly Step[];
}

const FAILURES_SHARE = 0.75;
const MAP_FILES = 5;
const MAX_MAP_FILES = 10;
const MIN_LEADING_CHANCE = 0.001;
const MIN_MAP_CHANCE = 0.01;
const MIN_CONTRACT_CHANCE = 0.003;
const SYMBOLS_WITH_CALLEES = 2;
const CLEAR_TEST_CHANCE = 0.8;
const MAX_CONTRACTS = 24;

export function planPacket(
  packing: Packing,
  asked: readonly Candidate[],
  ranked: readonly Candidate[],
  evidence: readonly Digest[],
): Plan {
  const selection = selectSource(packing, asked, ranked);
  const opened = new Set<Candidate>();
  const source = selection.pieces.map((piece): Step => {
    const isFirst = opened.size < opened.add(piece.candidate).size;
    return { is: "source", pieces: [piece], tokens: piece.tokens + (isFirst ? packing.entryTokens : 0) };
  });
  const related = contractSteps(packing, selection);
  const map = mapSteps([...asked, ...ranked], selection.isClear);
  // What was asked for by name yields to nothing.
  const isAsked = (step: Step): boolean =>
    step.is === "source" && asked.some((each) => each === step.pieces[0]?.candidate);
  const shared = interleave(packing, {
    source: source.filter((step) => !isAsked(step)),
    map,
    evidence: evidenceSteps(packing, evidence),
    contract: related.steps,
  });
  return {
    considered: [...selection.considered, ...related.escalated],
    isClear: selection.isClear,
    steps: [...source.filter(isAsked), ...shared],
  };
}

/** Each step goes to the layer that is furthest below its share, so an unused share flows on by itself. */
function interleave({ rules, budget }: Packing, layers: Record<Layer, readonly Step[]>): Step[] {
  const timed = Object.entries(layers).flatMap(([layer, steps]) => {
    const share = rules.shares[layer as Layer];
    let [spent, named] = [0, 0];
    return steps.map((step, index) => {
      // The names of failed tests come before any source, and are not charged to their layer's share.
      if (step.is === "evidence" && step.isEssential && (named += step.tokens) < budget * FAILURES_SHARE)
        return { step, due: 0 };
      spent += step.tokens;
      // The first files cost little and are the least that a reply should say. The best source comes next.
      const isEarly =
        layer === "map" ? index < Math.min(MAP_FILES, budget / 100) : layer === "source" && index === 0;
      return { step, due: isEarly ? Number(layer === "source") : spent / share };
    });
  });
  return timed.sort((a, b) => a.due - b.due).map(({ step }) => step);
}

function mapSteps(candidates: readonly Candidate[], isClear: boolean): Step[] {
  return [...groupBy(candidates, ({ passage }) => passage.target.path)]
    .map(([path, inFile]) => ({ path, chance: inFile.reduce((sum, { chance }) => sum + chance, 0) }))
    .sort((a, b) => b.chance - a.chance)
    .filter(
      ({ chance }, index) =>
        (index < MAP_FILES && (!isClear || chance >= MIN_LEADING_CHANCE)) ||
        (index < MAX_MAP_FILES && chance >= MIN_MAP_CHANCE),
    )
    .map((file) => ({ is: "map", ...file, tokens: estimateTokens(file.path) + 1 }));
}

/** The items take turns, so that a long log does not crowd out a short trace. */
function evidenceSteps({ held, budget }: Packing, evidence: readonly Digest[]): Step[] {
  return evidence
    .filter((digest) => !held.hasEvidence(digest.contentHash))
    .flatMap((digest) => digest.order.slice(0, budget / 8).map((index, turn) => ({ digest, index, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ digest, index, turn }) => ({
      is: "evidence",
      isEssential: turn < digest.essential,
      digest,
      index,
      tokens: estimateTokens(evidenceLine(digest, index)) + 2,
    }));
}

/** Contracts for what the best source calls, and for the runners-up whose source has no room. */
function contractSteps(
  packing: Packing,
  { considered, pieces, isClear }: Selection,
): { steps: Step[]; escalated: Pieces[] } {
  const { view, held, rules, budget, entryTokens } = packing;
  let room = budget * rules.shares.source;
  const likelySent = pieces.filter(({ tokens }) => (room -= tokens + entryTokens / 2) > 0 || isClear);
  const isSent = ({ file: { path }, startLine }: IndexedSymbol): boolean =>
    held.hasLine(path, startLine) ||
    likelySent.some(
      ({ candidate: { passage } }) => passage.target.path === path && passage.lines.includes(startLine),
    );
  const leading = considered
    .slice(0, SYMBOLS_WITH_CALLEES)
    .filter(({ candidate }) => likelySent.some((piece) => piece.candidate === candidate));
  const callees = leading
    .flatMap(({ candidate }) => symbolOf(candidate.passage) ?? [])
    .flatMap((symbol) => [...behaviourOf(view, symbol).callees.keys()])
    .filter((symbol) => isRoutineKind(symbol.kind) && !isSent(symbol));
  const runnersUp = considered
    .flatMap(
      ({ candidate }) => (candidate.chance >= MIN_CONTRACT_CHANCE && symbolOf(candidate.passage)) || [],
    )
    .filter((symbol) => !isSent(symbol) && (!isClear || symbol.isRestricted));
  const alternating = [callees, runnersUp].flatMap((list) => [...list.entries()]).sort(([a], [b]) => a - b);
  const symbols = [...new Set(alternating.map(([, symbol]) => symbol))].slice(
    0,
    Math.min(MAX_CONTRACTS, 3 + budget / 400),
  );

  // Where the words lead only to a test, the code to change is what that test calls.
  const isFromTest = leading.some(
    ({ candidate }) =>
      candidate.chance >= CLEAR_TEST_CHANCE &&
      symbolOf(candidate.passage)?.file.language.isTestFile(candidate.passage.target.path),
  );
  const escalated: Pieces[] = [];
  const steps = symbols.flatMap((symbol): Step[] => {
    const contract = contractOf(view, symbol);
    const text = renderContract(symbol, contract);
    const step: Step = { is: "contract", symbol, contract, tokens: estimateTokens(text) + entryTokens / 2 };
    const plain = held.hasText(sha256(text)) ? [] : [step];
    const hazard = rules.escalates.includes(contract.risk) ? contract.needs_source : undefined;
    const reason = hazard ?? (isFromTest && !symbol.isRestricted ? "tested" : undefined);
    if (!reason || !callees.includes(symbol)) return plain;
    const passage = {
      target: symbolTarget(symbol),
      lines: linesBetween(symbol.startLine, symbol.endLine),
      declares: [symbol],
    };
    const known = considered.find(({ candidate }) => symbolOf(candidate.passage) === symbol);
    const whole = known ?? cutIntoPieces(packing, { passage, chance: 0, heat: () => new Map() });
    const tokens = whole.pieces.reduce((sum, piece) => sum + piece.tokens, entryTokens);
    if (tokens > budget / 4) return plain;
    if (!known) escalated.push(whole);
    return [{ is: "source", pieces: whole.pieces, escalated: reason, tokens }];
  });
  return { steps, escalated };
}
