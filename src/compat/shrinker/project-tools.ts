import { join } from "node:path";
import * as z from "zod";
import type { DataOf } from "../../operations/operation.ts";
import { projectCalls, projectSummary } from "../../operations/views/call-graph.ts";
import { type ForeignTool, type RequestOptions, dataOf, defineTool } from "../tool.ts";
import { type Repositories, type Repository, repositoryField as repository_id } from "./repositories.ts";
import { symbolId } from "./symbols.ts";

const MAX_ENTRY_POINTS = 20;
const MAX_CHANGES_IN_STATUS = 20;
const MIN_INTERVAL = 50;

const exclude = z.array(z.string()).optional().describe("Names of folders and files to leave out");
const path = z.string().min(1);

export function projectTools(repositories: Repositories): ForeignTool[] {
  return [
    defineTool({
      name: "project.scan",
      description: "Bind a repository id to a root, and index it.",
      effect: "keep",
      input: { repository_id, path, exclude },
      async run(input, options) {
        const repository = repositories.bind(input.repository_id, input.path);
        repository.watcher.exclude = input.exclude ?? [];
        const summary = await summarize(repository, options);
        return {
          status: "scanned",
          ...counts(summary),
          ...diagnostics(repository, summary),
          ...identity(repository),
        };
      },
    }),
    defineTool({
      name: "project.map",
      description: "Every symbol of a repository, and the calls between them.",
      effect: "read",
      input: { repository_id, path: path.describe("The repository's root") },
      async run(input, options) {
        repositories.require(input.repository_id);
        const repository = repositories.bind(input.repository_id, input.path);
        const entryFiles = new Set((await summarize(repository, options)).entry_files);
        const request = { exclude: [...repository.watcher.exclude] };
        const { symbols, calls } = await dataOf(repository.engine, projectCalls, request, options);
        const called = new Set(calls.map(([, to]) => to));
        const entries = symbols.filter(
          (each) => each.is_top_level && entryFiles.has(each.path) && !called.has(each.id),
        );
        return {
          project: repository.root,
          repository_id: repository.id,
          entrypoints: entries.slice(0, MAX_ENTRY_POINTS).map(({ id }) => symbolId(id)),
          symbols: Object.fromEntries(
            symbols.map(({ id, name, path: file, kind, signature }) => [
              symbolId(id),
              { name, file, kind, signature },
            ]),
          ),
          edges: calls.map(([from, to]) => [symbolId(from), "calls", symbolId(to)]),
        };
      },
    }),
    defineTool({
      name: "project.watch_start",
      description: "Bind a repository, and log its changes in the background.",
      effect: "keep",
      input: {
        repository_id,
        path: path.optional(),
        interval: z.number().min(0).max(86_400_000).optional().describe("Milliseconds between polls (5000)"),
        exclude,
      },
      async run(input, options) {
        const repository = repositories.bind(input.repository_id, input.path);
        const { watcher } = repository;
        watcher.exclude = input.exclude ?? watcher.exclude;
        const summary = await summarize(repository, options);
        watcher.start(Math.max(MIN_INTERVAL, input.interval || 5000));
        return {
          ...counts(summary),
          entrypoints: summary.entry_files.length,
          ...diagnostics(repository, summary),
          watching: true,
          interval: watcher.interval,
          ...identity(repository),
        };
      },
    }),
    defineTool({
      name: "project.watch_stop",
      description: "Stop watching. The repository stays bound.",
      effect: "keep",
      input: { repository_id },
      run(input) {
        const repository = repositories.require(input.repository_id);
        repository.watcher.stop();
        return Promise.resolve({ status: "stopped", watching: false, ...identity(repository) });
      },
    }),
    defineTool({
      name: "project.watch_status",
      description: "Whether a repository is watched, and its latest changes.",
      effect: "read",
      input: { repository_id },
      async run(input, options) {
        const repository = repositories.require(input.repository_id);
        const { watcher } = repository;
        const summary = await summarize(repository, options);
        return {
          watching: watcher.interval !== undefined,
          ...counts(summary),
          changeLog: watcher.log.slice(-MAX_CHANGES_IN_STATUS),
          changeCount: watcher.log.length,
          indexes: repositories.count,
          ...identity(repository),
        };
      },
    }),
    defineTool({
      name: "project.snapshot",
      description: "Bind a repository, and report its size and entry files as they are now.",
      effect: "keep",
      input: { repository_id, path: path.optional() },
      async run(input, options) {
        const repository = repositories.bind(input.repository_id, input.path);
        const summary = await summarize(repository, options);
        return {
          ...counts(summary),
          entrypoints: summary.entry_files.map((file) => join(repository.root, file)),
          timestamp: new Date().toISOString(),
          ...identity(repository),
        };
      },
    }),
    defineTool({
      name: "project.changed_symbols",
      description: "What has changed since the repository was bound, oldest first.",
      effect: "read",
      input: {
        repository_id,
        limit: z.int().min(0).optional().describe("The latest this many entries (50)"),
      },
      async run(input, options) {
        const { watcher } = repositories.require(input.repository_id);
        await watcher.poll(options);
        return watcher.log.slice(-(input.limit || 50));
      },
    }),
  ];
}

type Summary = DataOf<typeof projectSummary>;

async function summarize({ engine, watcher }: Repository, options: RequestOptions): Promise<Summary> {
  await watcher.poll(options);
  return dataOf(engine, projectSummary, { exclude: [...watcher.exclude] }, options);
}

function counts({ files, symbols }: Summary): object {
  return { files, symbols };
}

function diagnostics({ root }: Repository, { problems }: Summary): object {
  return {
    diagnostics: problems.map(({ path: file, reason }) => ({
      file: join(root, file),
      stage: "index",
      message: reason,
    })),
  };
}

function identity({ id, root }: Repository): object {
  return { repository_id: id, root };
}
