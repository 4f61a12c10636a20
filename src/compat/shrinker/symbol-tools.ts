import { join } from "node:path";
import * as z from "zod";
import { uniqueBy } from "../../base/collections.ts";
import { expand } from "../../operations/read/expand.ts";
import { type GraphNode, callGraph } from "../../operations/views/call-graph.ts";
import { type TableSymbol, symbolTable } from "../../operations/views/symbol-table.ts";
import { type ForeignTool, type RequestOptions, dataOf, defineTool } from "../tool.ts";
import { type Repositories, type Repository, repositoryField as repository_id } from "./repositories.ts";
import {
  contractFields,
  fullContract,
  onlySymbol,
  revisionOf,
  shortHash,
  symbolId,
  symbolsCalled,
} from "./symbols.ts";

const filePath = z.string().min(1);
const symbolField = z.string().min(1).describe("As add, @add, Calculator.add or an id");

export function symbolTools(repositories: Repositories): ForeignTool[] {
  return [
    defineTool({
      name: "file.contracts",
      description: "The contract of each symbol in a file: signature, effects, throws and calls.",
      effect: "read",
      hasBaseline: true,
      input: { repository_id, filePath },
      async run(input, options) {
        const repository = repositories.require(input.repository_id);
        const path = repositories.pathIn(repository, input.filePath, "PATH_OUTSIDE_REPOSITORY");
        const table = await dataOf(repository.engine, symbolTable, { path }, options);
        return {
          file: join(repository.root, table.path),
          fileRevision: shortHash(table.sha256),
          language: table.language,
          contracts: table.symbols.map((symbol) => fullContract(symbol)),
          imports: table.imports,
          ...(table.problem && { warning: `The file has a ${table.problem}.` }),
        };
      },
    }),
    defineTool({
      name: "symbol.source",
      description: "One symbol's exact source, its contract, or its signature alone.",
      effect: "read",
      hasBaseline: true,
      input: {
        repository_id,
        filePath,
        symbol: symbolField,
        view: z.enum(["source", "contract", "reference"]).default("source"),
      },
      async run({ view, ...input }, options) {
        const repository = repositories.require(input.repository_id);
        const path = repositories.pathIn(repository, input.filePath, "PATH_OUTSIDE_REPOSITORY");
        const table = await symbolsCalled(repository, path, input.symbol, options);
        const symbol = onlySymbol(table, input.symbol);
        // This refuses a restricted symbol, and lets the other toolsets patch one that was read here.
        if (view === "source") await dataOf(repository.engine, expand, { targets: [symbol.target] }, options);
        return {
          id: symbolId(symbol.id),
          revision: revisionOf(symbol),
          fileRevision: shortHash(table.sha256),
          handle: `@${symbol.name}`,
          kind: symbol.kind,
          language: table.language,
          range: [symbol.start_line, symbol.end_line],
          ...(view === "source" && { source: symbol.source }),
          ...(view === "reference" ? { signature: symbol.signature } : { contract: contractFields(symbol) }),
        };
      },
    }),
    defineTool({
      name: "symbol.context",
      description: "A symbol's callers, callees and tests.",
      effect: "read",
      hasBaseline: true,
      input: {
        repository_id,
        filePath,
        symbol: symbolField,
        what: z
          .array(z.enum(["callers", "callees", "tests", "sideEffects"]))
          .default(["callers", "callees", "tests"]),
      },
      async run({ what, ...input }, options) {
        const repository = repositories.require(input.repository_id);
        const path = repositories.pathIn(repository, input.filePath, "FILE_OUTSIDE_REPOSITORY");
        const symbol = onlySymbol(await symbolsCalled(repository, path, input.symbol, options), input.symbol);
        const { possible, ...found } = await neighboursOf(repository, symbol, options);
        const all = { ...found, sideEffects: symbol.effects.map(({ kind }) => kind) };
        return {
          ...Object.fromEntries(what.map((key) => [key, all[key]])),
          ...(what.includes("callers") && possible.length > 0 && { possibleCallers: possible }),
        };
      },
    }),
  ];
}

export async function neighboursOf(
  { engine, root }: Repository,
  { target }: TableSymbol,
  options: RequestOptions,
): Promise<Record<"callers" | "possible" | "callees" | "tests", object[]>> {
  const { callers, possible, callees, tests } = await dataOf(engine, callGraph, { target }, options);
  const described = (nodes: readonly GraphNode[]): object[] =>
    uniqueBy(nodes, ({ id, path }) => id ?? path).map(({ id, name, path, kind }) => ({
      id: symbolId(id ?? path),
      name,
      file: join(root, path),
      kind,
    }));
  return {
    callers: described(callers),
    possible: described(possible),
    callees: described(callees),
    tests: tests.map(({ path, name }) => ({ file: join(root, path), symbol: name })),
  };
}
