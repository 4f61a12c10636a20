import { getOrCreate, groupBy } from "../base/collections.ts";
import { sha256 } from "../base/hashes.ts";
import { plural } from "../base/text.ts";
import type { TokenCounter } from "../base/tokens.ts";
import { addressOf } from "../index/outline.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import type { Risk } from "../read/contracts/contract.ts";
import { type SymbolContract, describeContract, renderContract } from "../read/contracts/render.ts";
import { spellTarget } from "../read/targets.ts";
import type { Candidates } from "./candidates.ts";
import { type Digest, renderEvidence } from "./evidence.ts";
import type { CoverageEntry, LossEntry, Manifests, Quality } from "./manifests.ts";
import type { Mode } from "./modes.ts";
import { symbolOf } from "./passages.ts";
import type { Piece, Pieces } from "./pieces.ts";
import type { Plan, Step } from "./plan.ts";
import type { Candidate } from "./ranking/rank.ts";
import type { Packing } from "./select.ts";
import { type PacketSource, type ShownSource, pairOf, roundChance, showSource } from "./sources.ts";

/** One reply. Its layers and `coverage` hold only what it adds; an inspection has no layers. */
export interface Packet extends Manifests {
  map: { path: string; relevance: number }[];
  contracts: SymbolContract[];
  sources: PacketSource[];
  evidence: { name: string; text: string; total_lines: number; withheld?: true }[];
  /** Where an inspection was cut to its budget: how many manifest entries are missing. */
  omitted?: number;
}

export interface PacketSetting extends Packing {
  readonly id: string;
  readonly revision: number;
  readonly mode: Mode;
  readonly floor: number;
  readonly candidates: Candidates;
  readonly evidence: readonly Digest[];
  readonly countTokens: TokenCounter;
}

/** A reply, with all of its loss manifest for the store. */
export interface PacketAnswer extends Answer<Packet> {
  manifests(): Manifests;
}

interface Missing {
  readonly of: Pieces;
  readonly reason: LossEntry["reason"];
  readonly relevance: number;
  readonly tokens: number;
}

const NAMED_LOSSES = 2;
const MAX_LOSS_ENTRIES = 40;

export function packetLadder(setting: PacketSetting, plan: Plan): Ladder<Packet> {
  const counts = new Map<string, number>();
  const countTokens: TokenCounter = (text) => getOrCreate(counts, text, () => setting.countTokens(text));
  return {
    steps: plan.steps.length,
    at: (count) => assemble({ ...setting, countTokens }, plan, plan.steps.slice(0, count)),
  };
}

function assemble(setting: PacketSetting, plan: Plan, steps: readonly Step[]): PacketAnswer {
  const { view, held, countTokens } = setting;
  const sourceSteps = steps.filter((step) => step.is === "source");
  const taken = groupBy(new Set(sourceSteps.flatMap(({ pieces }) => pieces)), ({ candidate }) => candidate);
  const sources = plan.considered.flatMap((each) => {
    const pieces = taken.get(each.candidate);
    const step = sourceSteps.find(
      ({ pieces: [first], escalated }) => escalated && first?.candidate === each.candidate,
    );
    return pieces ? showSource(view, held, each, pieces, step?.escalated) : [];
  });
  const withSource = new Set([...taken.keys()].map(({ passage }) => symbolOf(passage)));
  const contracts = steps
    .filter((step) => step.is === "contract")
    .filter(({ symbol }) => !withSource.has(symbol))
    .map(({ symbol, contract }) => ({ symbol, contract, text: renderContract(symbol, contract) }));
  const mapped = steps.filter((step) => step.is === "map");
  const mapText = `Files: ${mapped.map(({ path }) => path).join(", ")}`;
  const files = held.hasText(sha256(mapText)) ? [] : mapped;
  const evidence = [
    ...groupBy(
      steps.filter((step) => step.is === "evidence"),
      ({ digest }) => digest,
    ),
  ].map(([digest, lines]) => ({
    digest,
    text: renderEvidence(
      digest,
      lines.map(({ index }) => index),
    ),
  }));
  const missing = missingFrom(plan, taken);
  const quality = qualityOf(setting, plan, taken);
  const isEmpty = plan.considered.length === 0 && quality.estimate === 0;

  const blocks = [
    [`packet ${setting.id}, quality ${quality.estimate}`, ...(files.length > 0 ? [mapText] : [])].join("\n"),
    ...[...groupBy(sources, ({ excerpt }) => excerpt.target.path).values()].flatMap((inFile) =>
      inFile
        .sort((a, b) => a.excerpt.firstLine - b.excerpt.firstLine)
        // A path can cost as much as a short function, so only a file's first heading has it.
        .map(({ text, excerpt }, index) => (index === 0 ? text : text.slice(excerpt.target.path.length))),
    ),
    [...groupBy(contracts, ({ symbol }) => symbol.file.path)]
      .flatMap(([path, inFile], index) => [
        ...(index === 0 ? ["Contracts:"] : []),
        path,
        ...inFile.map(({ text }) => ` ${text}`),
      ])
      .join("\n"),
    ...evidence.map(
      ({ digest, text }) => `Evidence (${digest.name}, ${plural(digest.totalLines, "line")}):\n${text}`,
    ),
    closingLines(setting, missing, quality, {
      isEmpty,
      steps: steps.length,
      hasSource: sources.length > 0,
    }).join("\n"),
  ];

  const manifests = (lossEntries: number): Manifests => {
    const sent = (text: string): Pick<CoverageEntry, "sha256" | "tokens"> => ({
      sha256: sha256(text),
      tokens: countTokens(text),
    });
    const coverage: CoverageEntry[] = [
      ...(files.length > 0 ? [{ kind: "map" as const, ...sent(mapText) }] : []),
      ...sources.map((source) => ({ ...sourceEntry(setting, source), ...sent(source.source) })),
      ...contracts.map(({ symbol, text }) => ({
        kind: "contract" as const,
        target: addressOf(symbol),
        path: symbol.file.path,
        id: view.idOf(symbol),
        ...(!symbol.isRestricted && { content_hash: symbol.contentHash }),
        ...sent(text),
      })),
      ...evidence.map(({ digest, text }) => ({
        kind: "evidence" as const,
        target: digest.name,
        content_hash: digest.contentHash,
        ...sent(text),
      })),
    ];
    const isUnsure = contracts.some(({ contract }) => contract.risk === "high");
    const risk: Risk = !quality.satisfied ? "high" : isUnsure || quality.estimate < 0.8 ? "medium" : "low";
    return {
      packet: setting.id,
      revision: setting.revision,
      mode: setting.mode,
      tokens: coverage.reduce((sum, { tokens }) => sum + tokens, 0),
      quality,
      risk,
      coverage,
      loss: {
        count: missing.length,
        tokens: costOf(missing),
        entries: missing.slice(0, lossEntries).map((each) => lossEntry(setting, each)),
      },
    };
  };
  return {
    get data(): Packet {
      return {
        ...manifests(Math.min(MAX_LOSS_ENTRIES, steps.length === plan.steps.length ? 10 : steps.length / 4)),
        map: files.map(({ path, chance }) => ({ path, relevance: roundChance(chance) })),
        contracts: contracts.map(({ symbol, contract }) => describeContract(view, symbol, contract)),
        sources: sources.map((source) => source.data()),
        evidence: evidence.map(({ digest, text }) => ({
          name: digest.name,
          text,
          total_lines: digest.totalLines,
          ...(digest.isWithheld && { withheld: true }),
        })),
      };
    },
    manifests: () => manifests(MAX_LOSS_ENTRIES),
    text: blocks.filter(Boolean).join("\n\n"),
    shown: sources.map(({ shown }) => shown),
    covers: [...new Set(sources.map(({ shown }) => shown.path))],
    isNegative: isEmpty,
  };
}

function sourceEntry(
  { view }: PacketSetting,
  { excerpt, runs }: ShownSource,
): Omit<CoverageEntry, "sha256" | "tokens"> {
  const { target } = excerpt;
  return {
    kind: "source",
    target: spellTarget(target),
    path: target.path,
    ...(target.is === "symbol" && { id: view.idOf(target.symbol) }),
    content_hash: excerpt.contentHash,
    ...(runs && { lines: runs.map(pairOf), start_line: excerpt.firstLine }),
  };
}

/** The likeliest first. */
function missingFrom(
  { considered, isClear }: Plan,
  taken: ReadonlyMap<Candidate, readonly Piece[]>,
): Missing[] {
  const missing = considered.flatMap((of): Missing | [] => {
    const sent = taken.get(of.candidate) ?? [];
    const rest = of.pieces.filter((piece) => !sent.includes(piece));
    if (rest.length === 0) return [];
    const relevance = of.candidate.chance * rest.reduce((sum, { share }) => sum + share, 0);
    if (symbolOf(of.candidate.passage)?.isRestricted)
      return { of, reason: "restricted", relevance, tokens: 0 };
    const reason =
      sent.length > 0 || of.heldShare > 0 ? "folded" : isClear && relevance < 0.05 ? "unlikely" : "budget";
    return { of, reason, relevance, tokens: costOf(rest) };
  });
  return missing.sort((a, b) => b.relevance - a.relevance);
}

function costOf(parts: readonly { tokens: number }[]): number {
  return Math.round(parts.reduce((sum, { tokens }) => sum + tokens, 0));
}

function lossEntry({ view }: PacketSetting, { of, reason, relevance, tokens }: Missing): LossEntry {
  const { target } = of.candidate.passage;
  const id = target.is === "symbol" && { id: view.idOf(target.symbol) };
  return { target: spellTarget(target), ...id, reason, relevance: roundChance(relevance), tokens };
}

function qualityOf(
  {
    candidates: {
      asked,
      qualityRange: [least, most],
    },
    floor,
  }: PacketSetting,
  plan: Plan,
  taken: ReadonlyMap<Candidate, readonly Piece[]>,
): Quality {
  const shares = plan.considered.map(({ candidate, heldShare }) => ({
    candidate,
    share: (taken.get(candidate) ?? []).reduce((sum, { share }) => sum + share, heldShare),
  }));
  const exact = shares.reduce((sum, { candidate, share }) => {
    if (asked.length === 0) return sum + (most - least) * candidate.chance * share;
    return asked.includes(candidate) ? sum + share / asked.length : sum;
  }, least);
  const estimate = Math.round(exact * 100) / 100;
  return { estimate, floor, satisfied: estimate >= floor };
}

function closingLines(
  { evidence, revision }: PacketSetting,
  missing: readonly Missing[],
  { satisfied, floor }: Quality,
  { isEmpty, steps, hasSource }: { isEmpty: boolean; steps: number; hasSource: boolean },
): string[] {
  const lines: string[] = [];
  if (evidence.some(({ isWithheld }) => isWithheld))
    lines.push("Evidence that passes through restricted code is cut to its places.");
  if (isEmpty) return [...lines, "Nothing in the project has the task's words. Try others, or graph."];
  if (revision > 1 && !hasSource && !missing.some(({ relevance }) => relevance >= 0.05))
    lines.push("The packet already holds the source.");
  const lacking = missing.filter(({ reason }) => reason === "budget" || reason === "folded");
  if (lacking.length > 0) {
    const named = lacking
      .slice(0, Math.min(NAMED_LOSSES, steps / 4))
      .map(({ of }) => spellTarget(of.candidate.passage.target));
    const first = named.length > 0 ? `, first ${named.join(", ")}` : "";
    lines.push(
      `Left out: ${plural(lacking.length, "candidate")}${first}. Use expand, or ask again with this packet.`,
    );
  }
  if (!satisfied) lines.push(`Quality is below ${floor}: raise the budget, or add a target or evidence.`);
  return lines;
}
