import { loadTokenCounter } from "../base/tokens.ts";
import type { IndexView } from "../index/view.ts";
import { type Format, fitToBudget } from "../read/budget.ts";
import type { Target } from "../read/targets.ts";
import { type Candidates, findCandidates, leftOverFrom } from "./candidates.ts";
import type { Evidence } from "./evidence-input.ts";
import { type Digest, digestEvidence } from "./evidence.ts";
import { Held } from "./held.ts";
import { type Manifests, newPacketId } from "./manifests.ts";
import { MODES, type Mode } from "./modes.ts";
import { type PacketAnswer, packetLadder } from "./packet.ts";
import { planPacket } from "./plan.ts";
import { MODEL, type Weights } from "./ranking/model.ts";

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

const ENTRY_TOKENS: Readonly<Record<Format, number>> = { text: 19, json: 170 };

export async function buildPacket(view: IndexView, request: ContextRequest): Promise<PacketAnswer> {
  const { task, targets, earlier } = request;
  const evidence = await Promise.all(request.evidence.map((each) => digestEvidence(view, each)));
  const isBare = task.trim() === "" && evidence.length + targets.length === 0;
  const candidates =
    earlier && isBare ? leftOverFrom(view, earlier) : findCandidates(view, request, evidence);
  return pack(view, request, { candidates, evidence, lineWeights: MODEL.lines });
}

export async function pack(
  view: IndexView,
  request: Pick<ContextRequest, "mode" | "floor" | "earlier" | "budget" | "format">,
  {
    candidates,
    evidence,
    lineWeights,
  }: { candidates: Candidates; evidence: readonly Digest[]; lineWeights: Weights },
): Promise<PacketAnswer> {
  const { earlier, mode, budget, format } = request;
  const floor = request.floor ?? MODES[mode].floor;
  const setting = {
    view,
    held: new Held(view, earlier?.coverage ?? []),
    rules: {
      ...MODES[mode],
      enough: Math.max(MODES[mode].enough, floor / (candidates.qualityRange[1] || 1)),
    },
    budget,
    entryTokens: ENTRY_TOKENS[format],
    id: earlier?.packet ?? newPacketId(),
    revision: (earlier?.revision ?? 0) + 1,
    mode,
    floor,
    candidates,
    evidence,
    lineWeights,
    countTokens: await loadTokenCounter(),
  };
  const plan = planPacket(setting, candidates.asked, candidates.others, evidence);
  return (await fitToBudget(packetLadder(setting, plan), budget, format)) as PacketAnswer;
}
