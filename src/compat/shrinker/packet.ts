import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setLatest } from "../../base/collections.ts";
import { sha256 } from "../../base/hashes.ts";
import type { TokenCounter } from "../../base/tokens.ts";
import type { SymbolTable, TableSymbol } from "../../operations/views/symbol-table.ts";
import { ToolFailure } from "../tool.ts";
import type { Repository } from "./repositories.ts";
import { fullContract, revisionOf, shortHash, symbolId } from "./symbols.ts";

/** One thing that a packet can hold. */
export interface Part {
  readonly view: "source" | "contract";
  readonly symbol: TableSymbol;
  readonly table: SymbolTable;
  /** A contract that is wanted only because its symbol is in the file. */
  readonly isBackground?: boolean;
}

export interface PacketSetting {
  readonly repository: Repository;
  /** Of the target file, as it was when the packet was made. */
  readonly table: SymbolTable;
  readonly commit: string;
  readonly floor: number;
  /** Undefined where the task names none; empty where the file lacks the one that it names. */
  readonly targets: readonly TableSymbol[] | undefined;
  /** All that the packet would hold with no limit, the most needed first. */
  readonly wanted: readonly Part[];
  readonly evidence: readonly { type: string; data: string }[];
  readonly countTokens: TokenCounter;
}

const MAX_CONTEXTS = 200;
const BACKGROUND_WEIGHT = 0.08;
const MAX_OMITTED = 100;
const MAX_COVERED = 5000;
const RISK_SCORES = { low: 0.1, medium: 0.5, high: 0.9 };

/** A context as Code Shrinker describes it. It lives in the server's memory. */
export class Packet {
  readonly id = `ctx_${randomUUID().slice(0, 13)}`;
  readonly setting: PacketSetting;
  revision = 1;
  readonly #held = new Map<string, Part>();
  readonly #handles = new Map<string, string>();
  readonly #handlesTaken = new Set<string>();

  constructor(setting: PacketSetting) {
    this.setting = setting;
  }

  get parts(): Part[] {
    return [...this.#held.values()];
  }

  add(part: Part): void {
    this.#held.set(keyOf(part), part);
  }

  /** Whether it holds this very version. */
  holds(part: Part): boolean {
    return this.#held.get(keyOf(part))?.symbol.content_hash === part.symbol.content_hash;
  }

  handleOf({ target, name }: Pick<TableSymbol, "target" | "name">): string {
    let handle = this.#handles.get(target);
    if (handle !== undefined) return handle;
    handle = `@${name}`;
    for (let clash = 1; this.#handlesTaken.has(handle); clash++) handle = `@S${clash}`;
    this.#handles.set(target, handle);
    this.#handlesTaken.add(handle);
    return handle;
  }

  /** The held symbol that a handle, an id, or a name that only one has, means. */
  find(name: string): Part | undefined {
    const exact = this.parts.find(
      ({ symbol }) => this.handleOf(symbol) === name || symbolId(symbol.id) === name,
    );
    const plain = name.replace(/^@/, "");
    const candidates = [
      this.parts.filter(({ symbol }) => symbol.name === plain),
      this.parts.filter(({ symbol }) => symbol.name.endsWith(`.${plain}`)),
    ].find((parts) => parts.length > 0);
    return (
      exact ?? (new Set(candidates?.map(({ symbol }) => symbol.id)).size === 1 ? candidates?.[0] : undefined)
    );
  }

  entryOf({ view, symbol, table }: Part): object {
    const handle = this.handleOf(symbol);
    const common = { file: join(this.setting.repository.root, symbol.path), tokens: this.#sizeOf(symbol) };
    if (view === "source") {
      return {
        handle,
        id: symbolId(symbol.id),
        ...common,
        file_path: symbol.path.normalize("NFC"),
        expectedRevision: revisionOf(symbol),
        language: table.language,
        source: symbol.source,
        related: symbol.calls.map((callee) => this.handleOf(callee)),
      };
    }
    return {
      ...fullContract(symbol, handle),
      calls: symbol.calls.map((callee) => this.handleOf(callee)),
      ...common,
      fileRevision: shortHash(table.sha256),
      name: symbol.name.slice(symbol.name.lastIndexOf(".") + 1),
      qualifiedName: symbol.name,
      needsSource: symbol.needs_source !== undefined,
      risk: RISK_SCORES[symbol.risk],
    };
  }

  costOf(part: Part): number {
    return this.setting.countTokens(`${JSON.stringify(this.entryOf(part))},`);
  }

  /** The symbols come by their token count, descending. */
  layers(): { project: object; contracts: object[]; sources: object[]; evidence: readonly object[] } {
    const { repository, table, evidence } = this.setting;
    const ranked = this.parts.sort((a, b) => this.#sizeOf(b.symbol) - this.#sizeOf(a.symbol));
    const entries = (view: Part["view"]): object[] =>
      ranked.filter((part) => part.view === view).map((part) => this.entryOf(part));
    const modules = [...new Set(table.imports.map(({ specifier }) => specifier))];
    return {
      project: { project: repository.root, language: table.language, modules },
      contracts: entries("contract"),
      sources: entries("source"),
      evidence,
    };
  }

  aliases(): Record<string, string> {
    const { root } = this.setting.repository;
    return Object.fromEntries(
      this.parts.map(({ symbol }) => [this.handleOf(symbol), `${join(root, symbol.path)}#${symbol.name}`]),
    );
  }

  /** The share of what is wanted that it holds. Where there is a target, its source counts for half. */
  get quality(): number {
    const { wanted, targets } = this.setting;
    const lost = (isBackground: boolean): number => {
      const count = (parts: readonly Part[]): number =>
        parts.filter((part) => (part.isBackground ?? false) === isBackground).length;
      return count(this.#missing()) / (count(wanted) || 1);
    };
    // Where the task points at nothing, the background is all that there is.
    const weight = wanted.every(({ isBackground }) => isBackground) ? 1 : BACKGROUND_WEIGHT;
    const share = 1 - (1 - weight) * lost(false) - weight * lost(true);
    const estimate = targets === undefined ? share : (share + Number(targets.length > 0)) / 2;
    return Math.floor(estimate * 100) / 100;
  }

  assessment(): { qualitySatisfied: boolean; estimatedQuality: number; risk: string; loss: object } {
    const { floor, table, targets = [], evidence } = this.setting;
    const missing = this.#missing();
    const withSource = this.parts.filter((part) => part.view === "source" && part.symbol.path === table.path);
    const isShown = ({ start_line, end_line }: TableSymbol): boolean =>
      withSource.some(({ symbol }) => symbol.start_line <= start_line && end_line <= symbol.end_line);
    const qualitySatisfied = this.quality >= floor;
    const risk = !qualitySatisfied ? "high" : missing.length > 0 ? "medium" : "low";
    const lostContracts = missing.filter(({ view }) => view === "contract").length;
    const bodies = table.symbols.filter((symbol) => !symbol.has_members && !isShown(symbol)).length;
    return {
      qualitySatisfied,
      estimatedQuality: this.quality,
      risk,
      loss: {
        removed: { symbols: lostContracts, comments: 0, bodies, files: 0 },
        preserved: {
          targetSource: targets.length > 0,
          contracts: lostContracts === 0,
          errorPaths: evidence.some(({ type }) => type === "stackTrace"),
          tests: evidence.some(({ type }) => type === "tests"),
        },
        risk,
      },
    };
  }

  omitted(): {
    id: string;
    handle: string;
    reason: string;
    availableViews: string[];
    estimatedTokens: number;
  }[] {
    const symbols = [...new Set(this.#missing().map(({ symbol }) => symbol))];
    return symbols.slice(0, MAX_OMITTED).map((symbol) => ({
      id: symbolId(symbol.id),
      handle: this.handleOf(symbol),
      reason: "token_budget",
      availableViews: symbol.restricted ? ["contract"] : ["source", "contract"],
      estimatedTokens: this.#sizeOf(symbol),
    }));
  }

  /** In version 2 of the hash protocol, which Memory Wiki reads. */
  manifest(): object {
    const { repository, commit, evidence, countTokens } = this.setting;
    const hashed = (
      text: string,
    ): { content_hash: string; token_count: number } & Record<string, unknown> => ({
      content_hash: `sha256:${sha256(text)}`,
      token_count: countTokens(text),
      hash_algorithm: "sha256",
      canonicalization: "utf8-raw",
    });
    const covered = [
      ...this.parts.map((part) => ({
        kind: part.view === "source" ? "exact_source" : "contract",
        file_path: part.symbol.path.normalize("NFC"),
        symbol_id: symbolId(part.symbol.id),
        revision: revisionOf(part.symbol),
        ...hashed(part.view === "source" ? (part.symbol.source ?? "") : JSON.stringify(this.entryOf(part))),
        content_kind: part.view,
      })),
      ...evidence.map(({ type, data }) => {
        const kind = type === "tests" ? "test" : "diagnostic";
        return { kind, ...hashed(data), diagnostic_hash: sha256(data), content_kind: kind };
      }),
    ];
    return {
      protocol_version: 2,
      repository_id: repository.id,
      packet_id: this.id,
      turn_id: "",
      commit_sha: commit,
      created_at: Math.floor(Date.now() / 1000),
      phase_sep_version: "2",
      covered: covered.sort((a, b) => b.token_count - a.token_count).slice(0, MAX_COVERED),
    };
  }

  #missing(): Part[] {
    return this.setting.wanted.filter((part) => !this.#held.has(keyOf(part)));
  }

  #sizeOf({ source, signature }: TableSymbol): number {
    return this.setting.countTokens(source ?? signature);
  }
}

/** The latest packets. */
export class Contexts {
  readonly #packets = new Map<string, Packet>();

  add(packet: Packet): void {
    setLatest(this.#packets, packet.id, packet, MAX_CONTEXTS);
  }

  get(id: string): Packet | undefined {
    return this.#packets.get(id);
  }

  require(id: string): Packet {
    const packet = this.get(id);
    if (packet) return packet;
    throw new ToolFailure(`Context not found: ${id}. Make one with context.create.`);
  }
}

function keyOf({ view, symbol }: Part): string {
  return `${view} ${symbol.id}`;
}
