import { plural } from "../../base/text.ts";
import type { Flow } from "../../store/usage.ts";
import type { Stats, Totals } from "./usage-report.ts";

export function describeStats({ baseline, session, all_time, recent_sessions }: Stats): string {
  if (!session) return `No calls are recorded yet.\n\n${baseline}`;
  const others = recent_sessions.filter(({ id }) => id !== session.id);
  return [
    `SESSION ${session.id} (${session.surface}, ${plural(session.calls, "call")}, started ${minuteOf(session.started_at)})`,
    ...describeTotals(session),
    "",
    `ALL-TIME (${plural(all_time.sessions, "session")}, ${plural(all_time.calls, "call")})`,
    ...describeTotals(all_time),
    ...(others.length > 0 ? ["", "Other sessions, for --session:"] : []),
    ...others.map(({ id, surface, started_at }) => `  ${id} ${surface}, ${minuteOf(started_at)}`),
    "",
    baseline,
    "Bytes are measured for every call. Tokens (o200k) are counted, never estimated, so some calls may lack them.",
  ].join("\n");
}

function describeTotals(totals: Totals): string[] {
  return (["sent", "written"] as const).flatMap((direction) => {
    const flow = totals[direction];
    const parts = Object.entries(totals.operations).filter(
      // Without a baseline, a request is a few words that are of no interest one by one.
      ([, flows]) => direction === "sent" || flows.written.baseline_bytes > 0,
    );
    const coverage =
      flow.counted_calls < flow.calls ? `, in ${flow.counted_calls} of ${plural(flow.calls, "call")}` : "";
    return [
      `  ${direction}: ${compare(flow.bytes, flow.baseline_bytes, "bytes")}`,
      ...(flow.counted_calls > 0
        ? [`  ${direction}: ${compare(flow.tokens, flow.baseline_tokens, "tokens")}${coverage}`]
        : []),
      ...parts.map(([operation, flows]) => `    ${operation}, ${describePart(flows[direction])}`),
    ];
  });
}

function describePart({ calls, bytes, baseline_bytes, losses }: Flow): string {
  const loss = losses > 0 ? `; ${plural(losses, "call")} larger than the baseline` : "";
  return `${plural(calls, "call")}: ${compare(bytes, baseline_bytes, "bytes")}${loss}`;
}

function compare(used: number, baseline: number, unit: string): string {
  if (baseline === 0) return `${grouped(used)} ${unit}, no baseline`;
  // Rounding down never flatters, and never says that all was saved.
  const saved = Math.floor((1000 * (baseline - used)) / baseline) / 10;
  const verdict = saved < 0 ? `${(-saved).toFixed(1)}% more` : `${saved.toFixed(1)}% saved`;
  return `${grouped(used)} ${unit} vs ${grouped(baseline)} baseline (${verdict})`;
}

function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

function minuteOf(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}
