import { contentHash } from "../../base/hashes.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { type Contract, contractOf } from "../contracts/contract.ts";
import { displayText } from "../excerpt.ts";
import { dependenciesOf } from "../refs/edges.ts";

export interface Detail {
  readonly level: number;
  readonly withDependencies: boolean;
  readonly withFingerprints: boolean;
}

export interface GraphSymbol {
  id: string;
  name: string;
  kind: string;
  start_line: number;
  end_line: number;
  signature?: string;
  /** The first line of its doc comment. */
  doc?: string;
  /** Present for a body shorter than `foldThresholdLines`. */
  source?: string;
  /** At level 4, for all but types, whose members have their own. */
  contract?: Contract;
  content_hash?: string;
  /** Targets of what it certainly uses. */
  dependencies?: string[];
  frozen?: true;
  restricted?: true;
  change?: "added" | "changed";
}

export interface GraphFile {
  path: string;
  language: string | null;
  lines: number;
  /** Why it has no symbols, or may lack some. */
  problem?: string;
  /** How its code begins, where it has code and no symbol. */
  code?: string;
  content_hash?: string;
  /** The project's files that it imports. */
  dependencies?: string[];
  change?: "added" | "changed";
  symbols: GraphSymbol[];
}

/** Without its id, which only JSON needs. */
export function describeSymbol(
  view: IndexView,
  symbol: IndexedSymbol,
  { level, withDependencies, withFingerprints }: Detail,
): Omit<GraphSymbol, "id"> {
  const isLeaf = symbol.file.childrenOf(symbol).length === 0;
  const isShort =
    level >= 3 &&
    !symbol.isRestricted &&
    isLeaf &&
    symbol.endLine - symbol.startLine + 1 < view.config.foldThresholdLines;
  // A hash is only given for text that this call has read.
  const source = isShort || withFingerprints ? view.source(symbol.file.path) : undefined;
  // A type's members list their own.
  const isOwnUse = ({ within }: { within: number }): boolean =>
    !isTypeKind(symbol.kind) || within === symbol.index;
  const dependencies = withDependencies ? dependenciesOf(view, symbol, isOwnUse).map(addressOf) : [];
  return {
    name: symbol.qualifiedName,
    kind: symbol.kind,
    start_line: symbol.startLine,
    end_line: symbol.endLine,
    ...(level >= 2 && { signature: symbol.signature }),
    ...(level >= 3 && symbol.summary && { doc: symbol.summary }),
    ...(source &&
      isShort &&
      symbol.end - symbol.start < 600 && { source: displayText(view, source, symbol) }),
    ...(level >= 4 &&
      !isTypeKind(symbol.kind) &&
      symbol.kind !== "namespace" && { contract: contractOf(view, symbol) }),
    ...(withFingerprints && !symbol.isRestricted && { content_hash: symbol.contentHash }),
    ...(dependencies.length > 0 && { dependencies }),
    ...(symbol.isFrozen && { frozen: true }),
    ...(symbol.isRestricted && { restricted: true }),
  };
}

export function describeFile(
  view: IndexView,
  file: StoredFile,
  { withDependencies, withFingerprints }: Detail,
): Omit<GraphFile, "symbols"> {
  const dependencies = withDependencies ? view.importsOf(file.path) : [];
  const code =
    file.symbols === 0 && file.reason === null ? view.outline(file.path)?.module.summary : undefined;
  return {
    path: file.path,
    language: file.language,
    lines: file.lines,
    ...(file.reason !== null && { problem: file.reason }),
    ...(code && { code }),
    ...(withFingerprints && isReadable(file) && { content_hash: contentHash(view.source(file.path).text) }),
    ...(dependencies.length > 0 && { dependencies }),
  };
}
