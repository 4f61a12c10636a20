import { readFileSync } from "node:fs";
import { BoundedCache } from "./collections.ts";
import { builtFile } from "./installation.ts";
import { Vocabulary } from "./vocabulary.ts";

// o200k's rule for cutting text into pieces, for text whose letters, digits and blanks are all ASCII.
// The full rule takes longer to compile than a reply takes to count.
const BEYOND_PLAIN = /[^\t\n\r -~\u2010-\u2027\u2190-\u21FF]/;
const PLAIN_PIECE =
  /[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE]))?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/g;

// Merging is quadratic. Only filler makes a longer piece, and that is counted in parts, erring high.
const MAX_PIECE_BYTES = 2048;
const TOKENS_PER_SEAM = 2;

const vocabulary = new Vocabulary(readFileSync(builtFile("assets/o200k.bin")));
const counted = new BoundedCache<string, number>(50_000, () => 1);
let fullRule: RegExp | undefined;

/** Special tokens such as `<|endoftext|>` count as the text that they are. */
export function countTokens(text: string): number {
  let total = 0;
  for (const piece of text.match(BEYOND_PLAIN.test(text) ? anyPiece() : PLAIN_PIECE) ?? []) {
    total += piece.length > 12 ? countPiece(piece) : counted.get(piece, countPiece);
  }
  return total;
}

function anyPiece(): RegExp {
  if (fullRule) return fullRule;
  const [source, flags] = JSON.parse(readFileSync(builtFile("assets/o200k-pieces.json"), "utf8")) as [
    string,
    string,
  ];
  return (fullRule = new RegExp(source, flags));
}

function countPiece(piece: string): number {
  const bytes = Buffer.from(piece);
  let total = -TOKENS_PER_SEAM;
  for (let start = 0; start < bytes.length; start += MAX_PIECE_BYTES) {
    total += TOKENS_PER_SEAM + countMerged(bytes.subarray(start, start + MAX_PIECE_BYTES));
  }
  return total;
}

/** Byte-pair encoding: join the two neighbours that make the earliest token, until none do. */
function countMerged(bytes: Uint8Array): number {
  if (vocabulary.rankOf(bytes, 0, bytes.length) < Infinity) return 1;
  const cuts = Array.from({ length: bytes.length + 1 }, (_, index) => index);
  const pairRank = (index: number): number => {
    const end = cuts[index + 2];
    return end === undefined ? Infinity : vocabulary.rankOf(bytes, cuts[index] as number, end);
  };
  const ranks = cuts.map((_, index) => pairRank(index));
  for (;;) {
    let best = 0;
    for (let index = 1; index < ranks.length; index++)
      if ((ranks[index] as number) < (ranks[best] as number)) best = index;
    if (ranks[best] === Infinity) return cuts.length - 1;
    cuts.splice(best + 1, 1);
    ranks.splice(best + 1, 1);
    ranks[best] = pairRank(best);
    if (best > 0) ranks[best - 1] = pairRank(best - 1);
  }
}
