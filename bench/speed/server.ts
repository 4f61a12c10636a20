import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { quickHash } from "../../src/base/hashes.ts";
import { copyOfCorpus, run } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { PLEAT, median, milliseconds, quantile, times, underGit } from "./timing.ts";

export interface Sample {
  name: string;
  path: string;
  target: string;
}

/** Functions and methods of a project or a part of it, chosen by a hash so that each run has the same. */
export function sampleSymbols(root: string, count: number, scope = "."): Sample[] {
  const { files } = JSON.parse(
    run(PLEAT.argv[0], [PLEAT.argv[1], "graph", "--json", "--scope", scope], root),
  );
  const all: Sample[] = files.flatMap(
    ({ path, symbols }: { path: string; symbols: Record<string, string>[] }) =>
      symbols
        .filter(({ kind }) => kind === "function" || kind === "method")
        .map(({ name, start_line }) => ({
          name: name.split(".").at(-1),
          path,
          target: `${path}:${start_line}`,
        })),
  );
  return all.sort((a, b) => quickHash(a.target) - quickHash(b.target)).slice(0, count);
}

export function megabytesOf(pid: number | null): number {
  return Number(run("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024;
}

export async function startServer(root: string, env?: NodeJS.ProcessEnv) {
  const transport = new StdioClientTransport({
    command: PLEAT.argv[0],
    args: [PLEAT.argv[1], "serve"],
    cwd: root,
    env: env && JSON.parse(JSON.stringify(env)),
  });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return {
    async milliseconds(name: string, input: Record<string, unknown>): Promise<number> {
      const started = performance.now();
      const result = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
      return performance.now() - started;
    },
    megabytes: () => megabytesOf(transport.pid),
    close: () => client.close(),
  };
}

export const CALLS = {
  expand: ({ target }: Sample) => ({ targets: [target] }),
  search: ({ name }: Sample) => ({ query: name }),
  refs: ({ target }: Sample) => ({ target }),
};

/** Round trips to a warm server on Django, beside one ripgrep for the same name. */
export async function measureServer(): Promise<void> {
  const root = underGit(copyOfCorpus("django"));
  const samples = sampleSymbols(root, 400);
  const server = await startServer(root);
  const taken: Record<string, number[]> = { expand: [], search: [], refs: [], rg: [] };
  for (const sample of samples) {
    for (const [name, inputOf] of Object.entries(CALLS))
      taken[name].push(await server.milliseconds(name, inputOf(sample)));
    taken.rg.push(
      milliseconds(
        { argv: ["rg"], env: process.env },
        ["--line-number", "--fixed-strings", sample.name, "."],
        root,
      ),
    );
  }
  await server.close();
  // The first half warms the server; the second asks about other symbols.
  const warm = (name: string) => taken[name].slice(samples.length / 2);
  printTable(
    Object.keys(taken).map((name) => ({
      Call: `\`${name}\``,
      "Median, ms": median(warm(name)).toFixed(1),
      "95th percentile, ms": quantile(warm(name), 0.95).toFixed(1),
      "Of `rg`'s": times(quantile(warm(name), 0.95) / quantile(warm("rg"), 0.95)),
    })),
  );
}
