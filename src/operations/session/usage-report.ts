import { PleatError } from "../../base/errors.ts";
import { loadTokenCounter } from "../../base/tokens.ts";
import type { Answer } from "../../read/answer.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import {
  type CallUsage,
  type Flow,
  type UsageSession,
  callsIn,
  flows,
  nextUncounted,
  usageSessions,
} from "../../store/usage.ts";
import type { Call } from "../operation.ts";
import { countBaselines } from "./baselines.ts";
import { describeStats } from "./usage-text.ts";

export interface Flows {
  /** Replies, against reading whole files. */
  sent: Flow;
  /** Requests, against writing whole files. */
  written: Flow;
}

export interface Totals extends Flows {
  calls: number;
  operations: Record<string, Flows>;
}

export interface SessionHeading {
  id: string;
  surface: string;
  started_at: string;
  last_call_at: string;
}

export interface Stats {
  /** What the baseline is, in words. */
  baseline: string;
  /** Null before the first call. */
  session: (SessionHeading & Totals & { each_call: (CallUsage & { at: string })[] }) | null;
  all_time: Totals & { sessions: number };
  /** The most recently active first. */
  recent_sessions: SessionHeading[];
}

const BASELINE =
  "The baseline is every file that a reply drew on, read whole, and every file that a patch edited, written whole, " +
  "at each call. Calls without one count as pure cost. An agent that greps, reads ranges and replaces strings " +
  "already uses far less than this baseline.";
const MAX_RECENT_SESSIONS = 10;
const NO_FLOW: Flow = {
  calls: 0,
  bytes: 0,
  baseline_bytes: 0,
  losses: 0,
  counted_calls: 0,
  tokens: 0,
  baseline_tokens: 0,
};

export async function reportUsage(call: Call, wanted: string | undefined): Promise<Answer<Stats>> {
  const { state } = call;
  const sessions = usageSessions(state);
  const session = wanted === undefined ? sessions[0] : sessionCalled(sessions, wanted);
  if (nextUncounted(state, 0)) countBaselines(state, await call.view(), await loadTokenCounter());

  const data: Stats = {
    baseline: BASELINE,
    session: session
      ? {
          ...headingOf(session),
          ...totalsOf(state, session.id),
          each_call: callsIn(state, session.id).map((each) => ({
            ...each,
            at: new Date(each.at).toISOString(),
          })),
        }
      : null,
    all_time: { sessions: sessions.length, ...totalsOf(state, null) },
    recent_sessions: sessions.slice(0, MAX_RECENT_SESSIONS).map(headingOf),
  };
  return { data, text: describeStats(data) };
}

function sessionCalled(sessions: readonly UsageSession[], wanted: string): UsageSession {
  const matches = sessions.filter(({ id }) => id.startsWith(wanted));
  if (matches[0] && matches.length === 1) return matches[0];
  const ids = (matches.length > 0 ? matches : sessions).slice(0, MAX_RECENT_SESSIONS).map(({ id }) => id);
  const advice = ids.length > 0 ? `The latest are ${ids.join(", ")}.` : "None is recorded yet.";
  throw matches.length > 0
    ? new PleatError("AMBIGUOUS_TARGET", `Several sessions begin with ${wanted}. ${advice}`, {
        candidates: ids,
      })
    : new PleatError("TARGET_NOT_FOUND", `There is no session ${wanted}. ${advice}`, { suggestions: ids });
}

function headingOf({ id, surface, startedAt, lastCallAt }: UsageSession): SessionHeading {
  return {
    id,
    surface,
    started_at: new Date(startedAt).toISOString(),
    last_call_at: new Date(lastCallAt).toISOString(),
  };
}

function totalsOf(state: StateDatabase, session: string | null): Totals {
  const totals: Totals = { calls: 0, sent: { ...NO_FLOW }, written: { ...NO_FLOW }, operations: {} };
  for (const direction of ["sent", "written"] as const) {
    for (const { operation, ...flow } of flows(state, direction, session)) {
      (totals.operations[operation] ??= { sent: NO_FLOW, written: NO_FLOW })[direction] = flow;
      for (const field of Object.keys(NO_FLOW) as (keyof Flow)[]) totals[direction][field] += flow[field];
    }
  }
  return { ...totals, calls: totals.sent.calls };
}
