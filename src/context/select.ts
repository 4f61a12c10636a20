import { groupBy } from "../base/collections.ts";
import type { ModeRules } from "./modes.ts";
import { symbolOf } from "./passages.ts";
import { type Cutting, type Piece, type Pieces, cutIntoPieces } from "./pieces.ts";
import type { Candidate } from "./ranking/rank.ts";

export interface Packing extends Cutting {
  readonly rules: ModeRules;
  /** What an entry costs beyond its text: a heading, or JSON's fields. */
  readonly entryTokens: number;
}

export interface Selection {
  /** The candidates that were looked at, likeliest first. */
  readonly considered: readonly Pieces[];
  /** In the order in which they should be given room. */
  readonly pieces: readonly Piece[];
  /** It stopped because the answer was clear, not for want of room. */
  readonly isClear: boolean;
}

// The lines that open and close a reply.
const FRAME_TOKENS = 70;
const FOLD_TOKENS = 8;
const TOKENS_PER_CANDIDATE = 50;
const MIN_CONSIDERED = 20;
const MAX_CONSIDERED = 400;
// The estimate of a piece's cost may be too high, so the list runs a little over the budget.
const SLACK = 1.15;
// Bundles and copies repeat code. A second copy tells the reader little.
const COPY_WORTH = 0.05;

/** Orders source by chance per token. What the caller asked for by name comes first, whatever it costs. */
export function selectSource(
  packing: Packing,
  asked: readonly Candidate[],
  ranked: readonly Candidate[],
): Selection {
  const { rules, budget, entryTokens } = packing;
  const limit = Math.min(MAX_CONSIDERED, MIN_CONSIDERED + budget / TOKENS_PER_CANDIDATE);
  const cut = (candidate: Candidate): Pieces => cutIntoPieces(packing, candidate);
  const wanted = asked.map(cut);
  const others = ranked.slice(0, limit).map(cut);
  const taken: Piece[] = [];
  const next = new Map<Pieces, number>();
  let room = budget * SLACK - entryTokens * 3;
  let quality = [...wanted, ...others].reduce(
    (sum, { candidate, heldShare }) => sum + candidate.chance * heldShare,
    0,
  );

  const costOf = (of: Pieces, piece: Piece): number =>
    piece.tokens + (next.has(of) ? 0 : entryTokens) + (of.pieces.length > 1 ? FOLD_TOKENS : 0);
  const take = (of: Pieces, count: number): void => {
    const from = next.get(of) ?? 0;
    for (const piece of of.pieces.slice(from, from + count)) {
      const cost = costOf(of, piece);
      next.set(of, (next.get(of) ?? 0) + 1);
      if (cost > Math.min(room, budget - Math.min(FRAME_TOKENS, budget / 2))) continue;
      room -= cost;
      quality += of.candidate.chance * piece.share;
      taken.push(piece);
    }
  };
  const sizeOf = ({ pieces }: Pieces): number => pieces.reduce((sum, { tokens }) => sum + tokens, 0);

  // Each target gets its best part before any gets a second, and then the short ones are completed first.
  for (const each of wanted) take(each, 1);
  for (const each of wanted.toSorted((a, b) => sizeOf(a) - sizeOf(b))) take(each, Infinity);
  const open = others.filter(({ candidate }) => !symbolOf(candidate.passage)?.isRestricted);
  const worths = worthsOf(packing, open);
  const [likeliest] = open;
  if (likeliest && wanted.length === 0)
    take(likeliest, sizeOf(likeliest) <= budget * rules.wholeShare ? Infinity : 1);
  while (room > entryTokens && quality < rules.enough) {
    let best: Pieces | undefined;
    let bestYield = 0;
    for (const each of open) {
      const piece = each.pieces[next.get(each) ?? 0];
      const gain = piece ? ((worths.get(each) ?? 0) * piece.share) / costOf(each, piece) : 0;
      if (gain > bestYield) [best, bestYield] = [each, gain];
    }
    if (!best) break;
    take(best, 1);
  }
  // A symbol that is shown whole can be replaced at once, so spare room goes to closing folds.
  const isClear = quality >= rules.enough;
  if (rules.wholeShare > 0)
    for (const each of open.filter((of) => next.has(of)).slice(0, 3)) take(each, Infinity);
  return { considered: [...wanted, ...others], pieces: taken, isClear };
}

/** Of candidates that read the same, the likeliest stands for all. */
function worthsOf({ view }: Packing, open: readonly Pieces[]): Map<Pieces, number> {
  const copies = groupBy(open, ({ candidate: { passage } }) => {
    const { lines } = view.source(passage.target.path);
    return passage.lines.map((line) => lines.textOf(line).trim()).join("");
  });
  return new Map(
    [...copies.values()].flatMap((group) => {
      const total = group.reduce((sum, { candidate }) => sum + candidate.chance, 0);
      return group.map((each, at) => [each, at === 0 ? total : each.candidate.chance * COPY_WORTH] as const);
    }),
  );
}
