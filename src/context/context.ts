import { uniqueBy } from "../base/collections.ts";
import { loadTokenCounter } from "../base/tokens.ts";
import type { IndexView } from "../index/view.ts";
import { type Format, fitToBudget } from "../read/budget.ts";
import { excerptOf } from "../read/excerpt.ts";
import { type Target, spellTarget } from "../read/targets.ts";
import type { Evidence } from "./evidence-input.ts";
import { digestEvidence } from "./evidence.ts";
import { Held, ifStillThere } from "./held.ts";
import { type Manifests, newPacketId } from "./manifests.ts";
import { MODES, type Mode } from "./modes.ts";
import { type PacketAnswer, packetLadder } from "./packet.ts";
import { linesBetween } from "./passages.ts";
import { planPacket } from "./plan.ts";
import { parseQuery } from "./ranking/query.ts";
import { type Candidate, findContenders, rank } from "./ranking/rank.ts";

export interface ContextRequest {
  readonly task: string;
  readonly targets: readonly Target[];
  readonly evidence: readonly Evidence[];
  readonly mode: Mode;
  readonly floor: number | undefined;
  /** The packet to add to. */
  readonly earlier: Manifests | undefined;
  readonly budget: number;
  /** The form that must fit the budget. */
  readonly format: Format;
}

const ENTRY_TOKENS: Readonly<Record<Format, number>> = { text: 24, json: 170 };
// With targets, this is the chance that the task needs other code too.
const UNTARGETED_CHANCE = 0.15;
const BYTES_PER_TOKEN = 4;

/** `ranked` stands in for the ranking, which lets a benchmark try other weights. */
export async function buildPacket(
  view: IndexView,
  request: ContextRequest,
  ranked?: readonly Candidate[],
): Promise<PacketAnswer> {
  const { task, earlier, mode, budget, format } = request;
  const evidence = request.evidence.map((each) => digestEvidence(view, each));
  const targets = uniqueBy(request.targets, spellTarget);
  const hasWords = task.trim() !== "" || evidence.length > 0;
  // In a long file, the task says where to look.
  const isSearched = ({ is, path }: Target): boolean =>
    is === "file" && hasWords && view.requireFile(path).bytes > (budget * BYTES_PER_TOKEN) / 2;
  const logs = evidence.map(({ lines, order }) =>
    order
      .toSorted((a, b) => a - b)
      .map((index) => lines[index])
      .join("\n"),
  );
  const found =
    ranked ??
    (hasWords
      ? rank(
          findContenders(
            view,
            parseQuery(view, task, logs),
            targets.filter(isSearched).map(({ path }) => path),
          ),
        )
      : targets.length === 0 && earlier
        ? leftOver(view, earlier)
        : []);
  const { asked, others } = applyTargets(
    view,
    targets.filter((target) => !isSearched(target)),
    found,
  );

  const floor = request.floor ?? MODES[mode].floor;
  const rules = { ...MODES[mode], enough: Math.max(MODES[mode].enough, floor) };
  const packing = {
    view,
    held: new Held(view, earlier?.coverage ?? []),
    rules,
    budget,
    entryTokens: ENTRY_TOKENS[format],
  };
  const setting = {
    ...packing,
    id: earlier?.packet ?? newPacketId(),
    revision: (earlier?.revision ?? 0) + 1,
    mode,
    floor,
    asked,
    evidence,
    countTokens: await loadTokenCounter(),
  };
  return (await fitToBudget(
    packetLadder(setting, planPacket(packing, asked, others, evidence)),
    budget,
    format,
  )) as PacketAnswer;
}

/** A target replaces the candidates that overlap it, and takes over what the task said about their lines. */
function applyTargets(
  view: IndexView,
  targets: readonly Target[],
  found: readonly Candidate[],
): { asked: Candidate[]; others: readonly Candidate[] } {
  if (targets.length === 0) return { asked: [], others: found };
  const excerpts = targets.map((target) => excerptOf(view, target));
  const outermost = excerpts.filter(
    (inner, index) =>
      !excerpts.some((outer, at) => {
        const holds =
          outer.source === inner.source &&
          outer.span.start <= inner.span.start &&
          inner.span.end <= outer.span.end;
        return holds && (at < index || outer.span.end - outer.span.start > inner.span.end - inner.span.start);
      }),
  );
  const overlapping = outermost.map(({ target, firstLine, lastLine }) =>
    found.filter(
      ({ passage }) =>
        passage.target.path === target.path &&
        passage.lines.some((line) => line >= firstLine && line <= lastLine),
    ),
  );
  const replaced = new Set(overlapping.flat());
  const others = found
    .filter((each) => !replaced.has(each))
    .map((each) => ({ ...each, chance: each.chance * UNTARGETED_CHANCE }));
  const chance = others.reduce((rest, each) => rest - each.chance, 1) / outermost.length;
  const asked = outermost.map(({ target }, index) => ({
    ...candidateOf(view, target, chance),
    heat: () => new Map(overlapping[index]?.flatMap((each) => [...each.heat()])),
  }));
  return { asked, others };
}

function candidateOf(view: IndexView, target: Target, chance: number): Candidate {
  const { firstLine, lastLine, source } = excerptOf(view, target);
  const doc = target.is === "symbol" ? target.symbol.doc : undefined;
  const lines = linesBetween(Math.min(firstLine, doc ? source.lines.lineOf(doc.start) : firstLine), lastLine);
  return { passage: { target, lines, declares: [] }, chance, heat: () => new Map() };
}

/** A follow-up that says nothing asks for what was left out. */
function leftOver(view: IndexView, { loss }: Manifests): Candidate[] {
  const total = loss.entries.reduce((sum, { relevance }) => sum + relevance + 0.001, 0);
  return loss.entries.flatMap(
    ({ target, relevance }) =>
      ifStillThere(view, target, (found) => candidateOf(view, found, (relevance + 0.001) / total)) ?? [],
  );
}
