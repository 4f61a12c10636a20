import { wordsOf } from "../../base/words.ts";
import { type IndexedSymbol, addressOf, isLocal, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { EFFECTS, type Effect } from "../../model/effects.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { CONFIDENCE, behaviourOf } from "./behaviour.ts";

export type Risk = "low" | "medium" | "high";

/** What a symbol does, as far as its syntax and the graph tell. Confidences run from 0 to 1. */
export interface Contract {
  visibility: "public" | "private";
  async: boolean;
  /** `via` is the library call that has the effect, or the callee that leads to one. */
  effects: { kind: Effect; confidence: number; via: string }[];
  /** Those of a callee have a `via`, and may be caught on the way. */
  throws: { name: string; confidence: number; via?: string }[];
  /** The project's symbols only. */
  calls: { name: string; target: string; confidence: number }[];
  /** How far the lists above can be taken as complete. */
  confidence: number;
  risk: Risk;
  /** Why the contract is no substitute for the source. Absent where it is one. */
  needs_source?: string;
}

const MIN_CONFIDENCE = 0.6;
const MAX_CALL_DEPTH = 2;
const MAX_FOLLOWED_CALLS = 40;
const HIGH_RISK: ReadonlySet<Effect> = new Set(["process-spawn", "database-write", "locking", "transaction"]);
const SECURITY_WORD =
  /^(?:auth|authenticate\w*|authentication|authori[sz]\w+|passwords?|credentials?|permissions?|login|csrf|(?:en|de)crypt\w*|saniti[sz]e\w*)$/;

export function contractOf(view: IndexView, symbol: IndexedSymbol): Contract {
  const own = behaviourOf(view, symbol);
  const effects = new Map(own.effects);
  const throws = new Map<string, Contract["throws"][number]>(
    [...own.throws].map((name) => [name, { name, confidence: CONFIDENCE.certain }]),
  );
  for (const { callee, via, confidence, depth } of reachedFrom(view, symbol)) {
    const behaviour = behaviourOf(view, callee);
    for (const [kind, effect] of behaviour.effects) {
      const inherited = rounded(confidence * effect.confidence);
      if (inherited > (effects.get(kind)?.confidence ?? 0)) effects.set(kind, { confidence: inherited, via });
    }
    for (const name of depth === 1 ? behaviour.throws : [])
      if (!throws.has(name))
        throws.set(name, { name, confidence: rounded(confidence * CONFIDENCE.guessed), via });
  }

  const isUnseen = symbol.isRestricted || (isRoutineKind(symbol.kind) && hasFlag(symbol, "declaration"));
  const doubt = (own.isDynamic ? 0.4 : 1) * (own.hasRules ? 1 : 0.5);
  const confidence = isUnseen ? 0 : rounded(CONFIDENCE.certain * doubt * (0.5 + own.understood / 2));
  const hazard = wordsOf(symbol.qualifiedName).some((word) => SECURITY_WORD.test(word))
    ? "security"
    : [...own.effects.keys()].find((kind) => HIGH_RISK.has(kind));
  const reason = hazard ?? (confidence < MIN_CONFIDENCE ? "low confidence" : undefined);
  const mayWrite = [...effects.keys()].some((kind) => !kind.endsWith("-read"));
  return {
    visibility: isPublic(symbol) ? "public" : "private",
    async: hasFlag(symbol, "async"),
    effects: EFFECTS.flatMap((kind) => {
      const effect = effects.get(kind);
      return effect ? { kind, ...effect } : [];
    }),
    throws: [...throws.values()],
    calls: [...own.callees].map(([callee, sureness]) => ({
      name: callee.qualifiedName,
      target: addressOf(callee),
      confidence: sureness,
    })),
    confidence,
    risk: hazard ? "high" : mayWrite || confidence < MIN_CONFIDENCE ? "medium" : "low",
    ...(reason && !isUnseen && { needs_source: reason }),
  };
}

interface Reached {
  readonly callee: IndexedSymbol;
  /** The first call on the way to it. */
  readonly via: string;
  readonly confidence: number;
  readonly depth: number;
}

/** Nearest first. Calling a type runs its constructor, and none of its other members. */
function reachedFrom(view: IndexView, symbol: IndexedSymbol): Reached[] {
  const reached = new Map<IndexedSymbol, Reached>([
    [symbol, { callee: symbol, via: "", confidence: 1, depth: 0 }],
  ]);
  for (const from of reached.values()) {
    if (from.depth === MAX_CALL_DEPTH || reached.size > MAX_FOLLOWED_CALLS) break;
    for (const [called, sureness] of behaviourOf(view, from.callee).callees) {
      const callee = isTypeKind(called.kind)
        ? called.file.childrenOf(called).find((member) => hasFlag(member, "constructor"))
        : called;
      if (!callee || reached.has(callee)) continue;
      const via = from.via || called.qualifiedName;
      reached.set(callee, { callee, via, confidence: from.confidence * sureness, depth: from.depth + 1 });
    }
  }
  return [...reached.values()].slice(1);
}

function isPublic(symbol: IndexedSymbol): boolean {
  if (hasFlag(symbol, "private") || isLocal(symbol)) return false;
  const parent = parentOf(symbol);
  return (
    hasFlag(symbol, "exported") || (parent !== undefined && parent.kind !== "namespace" && isPublic(parent))
  );
}

function rounded(confidence: number): number {
  return Math.round(confidence * 100) / 100;
}
