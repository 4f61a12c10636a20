import { randomInt } from "node:crypto";
import { uniqueBy } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import type { Risk } from "../read/contracts/contract.ts";
import { readPacket, revisePacket } from "../store/packets.ts";
import type { StateDatabase } from "../store/state-database.ts";
import type { Mode } from "./modes.ts";

/** One thing that a packet holds. */
export interface CoverageEntry {
  kind: "map" | "contract" | "source" | "evidence";
  /** The code that it is about, or the name of the evidence. Absent for the map. */
  target?: string;
  path?: string;
  /** Present for a symbol. */
  id?: string;
  /** The version of the code or evidence that it was made from. */
  content_hash?: string;
  /** Of its text as it was sent: for source, of `source`. */
  sha256: string;
  tokens: number;
  /** The runs of lines that were sent, where source was folded. */
  lines?: [number, number][];
  /** The target's first line at the time, which `lines` move with. */
  start_line?: number;
}

export interface LossEntry {
  target: string;
  id?: string;
  /** `folded` is partly in the packet; `unlikely` would have fitted, but the answer was clear without it. */
  reason: "budget" | "folded" | "unlikely" | "restricted";
  /** The estimated chance that the task needs what is missing. */
  relevance: number;
  /** About what the missing source would cost. */
  tokens: number;
}

export interface Loss {
  /** How many candidates are missing in whole or part, and about what they would cost. */
  count: number;
  tokens: number;
  /** The likeliest of them. */
  entries: LossEntry[];
}

export interface Quality {
  /** The estimated chance that the packet holds the code to change; with targets, the share of them that it holds. */
  estimate: number;
  floor: number;
  satisfied: boolean;
}

/** All that is kept of a packet. It holds no source, no evidence and no word of the task. */
export interface Manifests {
  packet: string;
  /** Rises by one with each follow-up. */
  revision: number;
  mode: Mode;
  /** The sum of the coverage entries' tokens. */
  tokens: number;
  quality: Quality;
  /** The risk of working from this packet alone. */
  risk: Risk;
  coverage: CoverageEntry[];
  loss: Loss;
}

/** Nine digits always make three tokens, so the id never changes what fits. */
export function newPacketId(): string {
  return `p${randomInt(1e8, 1e9)}`;
}

export function loadManifests(state: StateDatabase, id: string): Manifests {
  const stored = readPacket(state, id.trim());
  if (stored !== undefined) return JSON.parse(stored) as Manifests;
  throw new PleatError(
    "TARGET_NOT_FOUND",
    `This project has no packet ${id}; packets last 24 hours. Call context without "packet".`,
  );
}

/** Adds a reply's coverage to what the packet had. The other manifests are replaced. */
export function saveManifests(state: StateDatabase, reply: Manifests): void {
  revisePacket(state, reply.packet, (stored) => {
    const earlier = stored === undefined ? undefined : (JSON.parse(stored) as Manifests);
    const coverage = uniqueBy([...(earlier?.coverage ?? []), ...reply.coverage], (entry) =>
      JSON.stringify(entry),
    );
    return JSON.stringify({
      ...reply,
      revision: (earlier?.revision ?? 0) + 1,
      tokens: coverage.reduce((sum, { tokens }) => sum + tokens, 0),
      coverage,
    } satisfies Manifests);
  });
}
