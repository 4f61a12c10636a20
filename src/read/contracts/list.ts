import { PleatError } from "../../base/errors.ts";
import { contains } from "../../base/positions.ts";
import { plural } from "../../base/text.ts";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { Answer, Ladder } from "../answer.ts";
import type { Target } from "../targets.ts";
import { type Contract, contractOf } from "./contract.ts";
import { type SymbolContract, describeContract, renderContract } from "./render.ts";

export interface ContractList {
  path: string;
  language: string;
  /** The modules that the file imports, as it spells them. */
  imports: string[];
  contracts: SymbolContract[];
  /** How many did not fit the budget. */
  omitted?: number;
  problem?: string;
}

/** The contracts of a file, of a range of lines, or of a symbol and its members. */
export function listContracts(view: IndexView, target: Target): Ladder<ContractList> {
  const { path } = target;
  const { status, reason } = view.requireFile(path);
  const outline = view.outline(path);
  if (!outline || status !== "parsed")
    throw new PleatError(
      "UNSUPPORTED",
      `${path} has no symbols (${reason ?? "it is not code"}). Use expand.`,
    );
  const symbols = outline.symbols.filter((symbol) => isListed(symbol, target));
  const contracts: Contract[] = [];
  return {
    steps: symbols.length,
    at(count): Answer<ContractList> {
      const listed = symbols
        .slice(0, count)
        .map((symbol, index) => ({ symbol, contract: (contracts[index] ??= contractOf(view, symbol)) }));
      const next = symbols[count];
      const lines = [
        reason ? `${path} [${reason}]` : path,
        ...listed.map(({ symbol, contract }) => ` ${renderContract(symbol, contract)}`),
      ];
      if (symbols.length === 0) lines.push("No symbols.");
      if (next)
        lines.push(
          `Left out: ${plural(symbols.length - count, "symbol")} from line ${next.startLine}. Raise the budget.`,
        );
      return {
        get data(): ContractList {
          return {
            path,
            language: outline.language.id,
            imports: [...new Set(outline.imports.map(({ specifier }) => specifier))],
            contracts: listed.map(({ symbol, contract }) => describeContract(view, symbol, contract)),
            ...(next && { omitted: symbols.length - count }),
            ...(reason && { problem: reason }),
          };
        },
        text: lines.join("\n"),
        covers: [path],
      };
    },
  };
}

function isListed(symbol: IndexedSymbol, target: Target): boolean {
  if (target.is === "symbol" && symbol === target.symbol) return true;
  if (isLocal(symbol) || hasFlag(symbol, "implicit")) return false;
  if (target.is === "lines") return symbol.startLine <= target.lastLine && symbol.endLine >= target.firstLine;
  return target.is === "file" || contains(target.symbol, symbol);
}
