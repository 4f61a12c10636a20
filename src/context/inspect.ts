import { lineRange, plural } from "../base/text.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import type { CoverageEntry, Manifests } from "./manifests.ts";
import type { Packet } from "./packet.ts";

/** A packet's manifests. Over budget, the two lists are cut alike. */
export function inspectPacket(manifests: Manifests): Ladder<Packet> {
  const { packet, revision, mode, tokens, quality, risk, coverage, loss } = manifests;
  return {
    steps: Math.max(coverage.length, loss.entries.length),
    at(count): Answer<Packet> {
      const held = coverage.slice(0, count);
      const lost = loss.entries.slice(0, count);
      const omitted = coverage.length - held.length + loss.entries.length - lost.length;
      const lines = [
        `packet ${packet}, revision ${revision}, ${mode}; quality ${quality.estimate} (floor ${quality.floor}), risk ${risk}`,
        `Coverage: ${plural(coverage.length, "entry", "entries")}, ${plural(tokens, "token")}`,
        ...held.map(renderCoverage),
        `Loss: ${plural(loss.count, "candidate")}, about ${plural(loss.tokens, "token")}`,
        ...lost.map(
          (entry) =>
            ` ${entry.target} ${entry.reason}, relevance ${entry.relevance}, ${plural(entry.tokens, "token")}`,
        ),
        ...(omitted > 0 ? [`Left out: ${plural(omitted, "entry", "entries")}. Raise the budget.`] : []),
      ];
      const layers = { map: [], contracts: [], sources: [], evidence: [] };
      return {
        data: {
          ...manifests,
          coverage: held,
          loss: { ...loss, entries: lost },
          ...layers,
          ...(omitted > 0 && { omitted }),
        },
        text: lines.join("\n"),
      };
    },
  };
}

function renderCoverage({ kind, target, lines, tokens, sha256 }: CoverageEntry): string {
  const runs = lines ? ` (lines ${lines.map(([first, last]) => lineRange(first, last)).join(", ")})` : "";
  return ` ${kind}${target ? ` ${target}` : ""}${runs}, ${plural(tokens, "token")}, sha256:${sha256}`;
}
