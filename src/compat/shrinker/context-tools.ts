import * as z from "zod";
import { getOrCreate, uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { type TokenCounter, loadTokenCounter } from "../../base/tokens.ts";
import { identifiersIn } from "../../base/words.ts";
import { headCommit } from "../../operations/views/call-graph.ts";
import { type SymbolTable, type TableSymbol, symbolTable } from "../../operations/views/symbol-table.ts";
import { fittedEvidence, relevantLines } from "../../operations/views/task-material.ts";
import { type ForeignTool, type RequestOptions, ToolFailure, dataOf, defineTool } from "../tool.ts";
import { type Contexts, Packet, type PacketSetting, type Part } from "./packet.ts";
import { type Repositories, type Repository, repositoryField as repository_id } from "./repositories.ts";
import { neighboursOf } from "./symbol-tools.ts";
import { onlySymbol, requireSource, symbolId, symbolsCalled } from "./symbols.ts";

const EVIDENCE_SHARE = 0.15;
const RECOVERY_FACTOR = 1.5;
const MAX_NEIGHBOURS = 20;

const text = z.string().optional();
const createInput = z.object({
  repository_id,
  task: z.looseObject({
    target: text.describe("As add, @add or Calculator.add"),
    description: text,
    keywords: z.array(z.string()).optional(),
    taskType: text,
    commitSha: text,
    repositoryId: text,
  }),
  targetFile: z.string().min(1),
  tokenBudget: z.number().min(0).optional().describe("Of the packet (8000)"),
  qualityFloor: z.number().min(0).max(1).default(0.95),
  mode: z.enum(["safe", "balanced", "aggressive"]).default("safe"),
  evidence: z.object({ tests: text, stackTrace: text, diagnostics: text }).default({}),
  allowRecovery: z
    .boolean()
    .default(true)
    .describe("Below the floor, try once with half as much again (true)"),
});

type CreateInput = z.output<typeof createInput>;

export function contextTools(repositories: Repositories, contexts: Contexts): ForeignTool[] {
  return [
    defineTool({
      name: "context.create",
      description:
        "A packet for a task in one file: contracts, exact source where it is needed, and evidence.",
      effect: "keep",
      hasBaseline: true,
      input: createInput.shape,
      async run(input, options) {
        const { task, allowRecovery } = input;
        const repository = repositories.require(input.repository_id);
        const path = repositories.pathIn(repository, input.targetFile, "TARGET_OUTSIDE_REPOSITORY");
        if (task.repositoryId && task.repositoryId.trim() !== repository.id)
          throw new ToolFailure(
            `REPOSITORY_ID_MISMATCH: the task names ${task.repositoryId}, not ${repository.id}.`,
          );
        const budget = input.tokenBudget || 8000;
        const setting = await settingOf(repository, path, input, budget, options);
        const neighbours = await callersAndTests(setting, options);
        let packet = filled(setting, neighbours, budget);
        let qualityRecovery = null;
        if (allowRecovery && packet.quality < setting.floor && packet.omitted().length > 0) {
          const larger = filled(setting, neighbours, budget * RECOVERY_FACTOR);
          const succeeded = larger.quality >= setting.floor;
          const qualities = { qualityBefore: packet.quality, qualityAfter: larger.quality };
          qualityRecovery = { attempted: true, succeeded, actions: ["increase_token_budget"], ...qualities };
          if (succeeded) packet = larger;
        }
        contexts.add(packet);
        const content = { ...packet.layers(), ...neighbours };
        const { contracts, sources, evidence } = content;
        return {
          contextId: packet.id,
          revision: packet.revision,
          task,
          layers: {
            project: true,
            contracts: contracts.length,
            sources: sources.length,
            evidence: evidence.length,
          },
          tokens: setting.countTokens(JSON.stringify(content)),
          ...packet.assessment(),
          aliases: packet.aliases(),
          packet: content,
          omitted: packet.omitted(),
          coverage_manifest: packet.manifest(),
          qualityRecovery,
          ...(setting.targets?.length === 0 && { warning: `Symbol not found: ${task.target} in ${path}` }),
        };
      },
    }),
    defineTool({
      name: "context.expand",
      description: "Add symbols to a packet. Patches that were proposed on it before become stale.",
      effect: "keep",
      hasBaseline: true,
      input: {
        contextId: z.string(),
        requests: z.array(
          z.object({
            symbol: z.string().min(1),
            filePath: text.describe("By default, the target file"),
            view: z.enum(["source", "contract"]).default("contract"),
            reason: text,
          }),
        ),
      },
      async run({ contextId, requests }, options) {
        const packet = contexts.require(contextId);
        const { repository, table } = packet.setting;
        // Every path is checked before anything is added.
        const paths = requests.map(({ filePath }) =>
          filePath ? repositories.pathIn(repository, filePath, "CROSS_REPOSITORY_EXPAND") : undefined,
        );
        const added = { sources: [] as object[], contracts: [] as object[] };
        let tokensAdded = 0;
        for (const [at, { symbol: name, view }] of requests.entries()) {
          try {
            const known = paths[at] === undefined && /^(?:@|sym_)/.test(name) ? packet.find(name) : undefined;
            const path = paths[at] ?? known?.symbol.path ?? table.path;
            const found = await symbolsCalled(
              repository,
              path,
              known ? symbolId(known.symbol.id) : name,
              options,
            );
            const symbol = onlySymbol(found, name);
            if (view === "source") requireSource(symbol);
            for (const each of new Set(["contract", view] as const)) {
              const part = { view: each, symbol, table: found };
              if (packet.holds(part)) continue;
              packet.add(part);
              tokensAdded += packet.costOf(part);
              added[`${each}s`].push({ ...packet.entryOf(part), symbol: name, status: "loaded" });
            }
          } catch (error) {
            if (error instanceof ToolFailure) added.sources.push({ symbol: name, status: "not_found" });
            else if (error instanceof PleatError)
              added.sources.push({ symbol: name, status: "error", error: `${error.code}: ${error.message}` });
            else throw error;
          }
        }
        return {
          contextId,
          fromRevision: packet.revision,
          revision: ++packet.revision,
          added: { ...added, tokensAdded },
          tokensAdded,
          coverage_manifest: packet.manifest(),
          ...packet.assessment(),
        };
      },
    }),
    defineTool({
      name: "context.inspect",
      description: "A packet's quality, and what it lacks.",
      effect: "read",
      input: { contextId: z.string() },
      run({ contextId }, options) {
        const packet = contexts.require(contextId);
        options.onUse?.(packet.setting.repository.engine);
        const [{ loss, ...assessment }, omitted] = [packet.assessment(), packet.omitted()];
        const removedSymbolIds = omitted.map(({ id }) => id);
        const { revision } = packet;
        return Promise.resolve({
          contextId,
          revision,
          ...assessment,
          loss: { ...loss, removedSymbolIds },
          omitted,
        });
      },
    }),
  ];
}

async function settingOf(
  repository: Repository,
  path: string,
  { task, evidence: given, mode, qualityFloor }: CreateInput,
  budget: number,
  options: RequestOptions,
): Promise<PacketSetting> {
  const { engine } = repository;
  const table = await dataOf(engine, symbolTable, { path }, options);
  const targets = task.target
    ? (await symbolsCalled(repository, path, task.target, options)).symbols
    : undefined;
  targets?.forEach(requireSource);

  const items = Object.entries(given).flatMap(([type, data]) => (data ? { type, data } : []));
  const request = {
    texts: items.map(({ data }) => data),
    tokens: (budget * EVIDENCE_SHARE) / (items.length || 1),
  };
  const fitted = await dataOf(engine, fittedEvidence, request, options);
  const evidence = items.map(({ type }, at) => ({ type, data: fitted[at] ?? "" }));

  const words = [task.description ?? "", ...(task.keywords ?? [])].join(" ").trim();
  const ranges =
    words && !targets?.length ? await dataOf(engine, relevantLines, { task: words, path }, options) : [];
  const leaves = table.symbols.filter((symbol) => !symbol.has_members);
  const mentioned = new Set(request.texts.flatMap(identifiersIn));
  const needed = [
    ...ranges.flatMap(({ start_line, end_line }) =>
      leaves.filter((symbol) => symbol.start_line <= end_line && start_line <= symbol.end_line),
    ),
    ...leaves.filter(({ name }) => mentioned.has(name.slice(name.lastIndexOf(".") + 1))),
  ];
  const risky = leaves.filter(
    ({ needs_source, risk }) => needs_source !== undefined || (mode === "safe" && risk !== "low"),
  );
  return {
    repository,
    table,
    commit: task.commitSha ?? (await dataOf(engine, headCommit, {}, options)).commit,
    floor: qualityFloor,
    targets,
    wanted: wantedParts(table, targets ?? [], needed, risky),
    evidence,
    countTokens: remembering(await loadTokenCounter()),
  };
}

function wantedParts(
  table: SymbolTable,
  targets: readonly TableSymbol[],
  needed: readonly TableSymbol[],
  risky: readonly TableSymbol[],
): Part[] {
  const callees = new Set(targets.flatMap(({ calls }) => calls.map(({ target }) => target)));
  const isInTarget = (symbol: TableSymbol): boolean =>
    targets.some(
      (outer) =>
        outer.has_members && outer.start_line <= symbol.start_line && symbol.end_line <= outer.end_line,
    );
  const parts = (view: Part["view"], symbols: readonly TableSymbol[]): Part[] =>
    symbols.flatMap((symbol) => (view === "source" && symbol.restricted ? [] : { view, symbol, table }));
  const beyondTargets = (symbols: readonly TableSymbol[]): TableSymbol[] =>
    symbols.filter((each) => !isInTarget(each));
  return uniqueBy(
    [
      ...parts("source", targets),
      ...parts("contract", targets),
      ...parts("source", beyondTargets(needed)),
      ...parts("contract", [...needed, ...table.symbols.filter(({ target }) => callees.has(target))]),
      ...parts("source", beyondTargets(risky)),
      ...parts("contract", table.symbols).map((part) => ({ ...part, isBackground: true })),
    ],
    ({ view, symbol }) => view + symbol.id,
  );
}

async function callersAndTests(
  { repository, targets }: PacketSetting,
  options: RequestOptions,
): Promise<object> {
  const [target] = targets ?? [];
  if (!target) return {};
  const { callers, tests } = await neighboursOf(repository, target, options);
  return {
    ...(callers.length > 0 && { callers: callers.slice(0, MAX_NEIGHBOURS) }),
    ...(tests.length > 0 && { relatedTests: tests.slice(0, MAX_NEIGHBOURS) }),
  };
}

/** The target's source goes in whatever it costs. */
function filled(setting: PacketSetting, neighbours: object, budget: number): Packet {
  const packet = new Packet(setting);
  let room = budget - setting.countTokens(JSON.stringify({ ...packet.layers(), ...neighbours }));
  for (const part of setting.wanted) {
    // An entry may take one token more among others than alone.
    const cost = packet.costOf(part) + 1;
    if (cost > room && !(part.view === "source" && setting.targets?.includes(part.symbol))) continue;
    packet.add(part);
    room -= cost;
  }
  return packet;
}

function remembering(count: TokenCounter): TokenCounter {
  const counts = new Map<string, number>();
  return (each) => getOrCreate(counts, each, () => count(each));
}
