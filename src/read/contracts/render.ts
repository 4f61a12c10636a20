import { clip, lineRange } from "../../base/text.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { Contract } from "./contract.ts";

export interface SymbolContract extends Contract {
  id: string;
  name: string;
  kind: string;
  /** The spelling that leads back to it. */
  target: string;
  path: string;
  start_line: number;
  end_line: number;
  signature: string;
  /** The first line of its doc comment. */
  doc?: string;
  restricted?: true;
}

const MAX_SIGNATURE_LENGTH = 160;
const MAX_DOC_LENGTH = 100;
const MAX_LISTED = 5;
/** Below this, a claim is printed with a question mark. */
const SURE = 0.75;

export function describeContract(view: IndexView, symbol: IndexedSymbol, contract: Contract): SymbolContract {
  return {
    id: view.idOf(symbol),
    name: symbol.qualifiedName,
    kind: symbol.kind,
    target: addressOf(symbol),
    path: symbol.file.path,
    start_line: symbol.startLine,
    end_line: symbol.endLine,
    signature: symbol.signature,
    ...(symbol.summary && { doc: symbol.summary }),
    ...(symbol.isRestricted && { restricted: true }),
    ...contract,
  };
}

/** `12-30 Cart: def save(self) — Stores it. {filesystem-write; throws IOError; calls encode}`. */
export function renderContract(symbol: IndexedSymbol, contract: Contract): string {
  const { signature, qualifiedName, summary } = symbol;
  const name = signature.includes(qualifiedName) ? "" : `${symbol.label}: `;
  const doc = summary ? ` — ${clip(summary, MAX_DOC_LENGTH)}` : "";
  const claims = symbol.isRestricted ? " [restricted]" : renderClaims(contract);
  return `${lineRange(symbol.startLine, symbol.endLine)} ${name}${clip(signature, MAX_SIGNATURE_LENGTH)}${doc}${claims}`;
}

/** Empty where there is nothing to say, and otherwise with a space before it. */
export function renderClaims({ effects, throws, calls, needs_source }: Contract): string {
  const list = (label: string, claims: readonly { name: string; confidence: number }[]): string => {
    const names = claims
      .slice(0, MAX_LISTED)
      .map(({ name, confidence }) => (confidence < SURE ? `${name}?` : name));
    if (claims.length > names.length) names.push(`+${claims.length - names.length}`);
    return names.length === 0 ? "" : label + names.join(", ");
  };
  const parts = [
    list(
      "",
      effects.map(({ kind, confidence }) => ({ name: kind, confidence })),
    ),
    list("throws ", throws),
    list("calls ", calls),
    needs_source === "low confidence" ? "may do more" : "",
  ].filter(Boolean);
  return parts.length === 0 ? "" : ` {${parts.join("; ")}}`;
}
