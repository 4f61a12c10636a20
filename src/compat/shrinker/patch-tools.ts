import { randomUUID } from "node:crypto";
import * as z from "zod";
import { setLatest } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { type ForeignTool, type RequestOptions, ToolFailure, defineTool } from "../tool.ts";
import { type Applied, type Base, Change, type Rejection } from "./change.ts";
import { type AimedEdit, type Patch, editsField, patchOf } from "./edits.ts";
import type { Contexts } from "./packet.ts";
import { type Repositories, type Repository, repositoryField as repository_id } from "./repositories.ts";
import { onlySymbol, shortHash, symbolsCalled } from "./symbols.ts";

const MAX_KEPT = 500;

const fileChange = z.object({
  filePath: z.string().min(1),
  expectedHash: z
    .string()
    .regex(/^(?:sha256:)?[\da-fA-F]{12,64}$/)
    .optional()
    .describe("The file's fileRevision or SHA-256; leave it out for a new file"),
  edits: editsField.optional(),
  content: z.string().optional().describe("The whole file, in place of edits"),
});

const OTHER_NAMES = {
  filePath: ["path", "file", "file_path"],
  expectedHash: [
    "expected_hash",
    "expectedFileHash",
    "expectedFileRevision",
    "expectedRevision",
    "fileRevision",
  ],
  content: ["newContent"],
};

export function patchTools(repositories: Repositories, contexts: Contexts): ForeignTool[] {
  const patches = new Map<string, { change: Change; contextId: string; revision: number }>();
  const sets = new Map<string, Change>();
  const apply = (change: Change, options: RequestOptions): Promise<Applied | Rejection> => {
    repositories.sharePatchCount();
    return change.apply(options);
  };
  const patchId = { patchId: z.string() };
  const patchsetId = { patchsetId: z.string() };

  return [
    defineTool({
      name: "patch.propose",
      description: "Propose edits to a packet's target file. Nothing is written.",
      effect: "keep",
      input: { contextId: z.string(), edits: editsField },
      run({ contextId, edits }, options) {
        const packet = contexts.require(contextId);
        const { repository, table, commit } = packet.setting;
        options.onUse?.(repository.engine);
        const aimed = edits.map((edit): AimedEdit => {
          if (edit.operation !== "replace_symbol") return edit;
          const aim = packet.find(edit.symbol ?? "")?.symbol;
          if (!aim)
            throw new ToolFailure(
              `UNKNOWN_SYMBOL: ${edit.symbol} is not in the packet. Add it with context.expand.`,
            );
          if (aim.path !== table.path)
            throw new ToolFailure(`CROSS_FILE_EDIT: ${edit.symbol} is in ${aim.path}. Use patchset.propose.`);
          return { ...edit, startLine: aim.start_line, endLine: aim.end_line, aim };
        });
        const bases = [{ path: table.path, hash: table.sha256 }];
        const toPatches = (): Patch[] => aimed.map((edit) => patchOf(table.path, edit));
        const change = new Change(newId("patch"), repository, bases, toPatches, commit);
        setLatest(patches, change.id, { change, contextId, revision: packet.revision }, MAX_KEPT);
        return Promise.resolve({
          patchId: change.id,
          contextId,
          edits: aimed.map(({ aim: _aim, ...edit }) => ({ ...edit, status: "proposed" })),
          note: "Call patch.validate next.",
        });
      },
    }),
    defineTool({
      name: "patch.validate",
      description: "Parse, type check, lint and test a proposed patch on a copy of the repository.",
      effect: "execute",
      input: patchId,
      async run(input, options) {
        const { change, contextId, revision } = kept(patches, input.patchId, "UNKNOWN_PATCH_ID");
        const packet = contexts.get(contextId);
        if (!packet) throw new ToolFailure("CONTEXT_EXPIRED: make a new context, and propose again.");
        if (packet.revision !== revision)
          throw new ToolFailure("STALE_CONTEXT: it was expanded since. Propose again.");
        if (await change.firstStale(options))
          throw new ToolFailure("STALE_FILE_SINCE_CONTEXT: make a new context, and propose again.");
        return { ...input, ...(await change.validate(options)) };
      },
    }),
    defineTool({
      name: "patch.apply",
      description: "Write a validated patch, if its file has not changed since.",
      effect: "write",
      hasBaseline: true,
      input: patchId,
      async run(input, options) {
        const { change } = kept(patches, input.patchId, "UNKNOWN_PATCH_ID");
        if (!change.wasReviewed) throw new ToolFailure("Validation not found. Run patch.validate first.");
        const result = await apply(change, options);
        if (result.status === "rejected") return result;
        const { files, ...rest } = result;
        const [{ path, hash }] = change.bases as [Base & { hash: string }];
        const unchanged = {
          file: path,
          oldHash: shortHash(hash),
          newHash: shortHash(hash),
          backupPath: null,
        };
        return { ...rest, ...(files[0] ?? unchanged) };
      },
    }),
    defineTool({
      name: "patchset.propose",
      description: "Propose changes to several files, each bound to that file's hash. Nothing is written.",
      effect: "keep",
      input: { repository_id, changes: z.array(z.preprocess(withOwnNames, fileChange)).min(1) },
      async run(input, options) {
        const repository = repositories.require(input.repository_id);
        const bases: Base[] = [];
        const makers: (() => Patch)[] = [];
        for (const each of input.changes) {
          const path = repositories.pathIn(repository, each.filePath, "PATH_OUTSIDE_REPOSITORY", {
            mayBeNew: true,
          });
          bases.push({ path, hash: each.expectedHash?.replace("sha256:", "").toLowerCase() ?? null });
          makers.push(...(await patchMakers(repository, path, each, options)));
        }
        const change = new Change(newId("patchset"), repository, bases, () => makers.map((make) => make()));
        const stale = await change.firstStale(options);
        if (stale?.expectedHash === null)
          throw new PleatError(
            "INVALID_INPUT",
            `${stale.file} exists, so it needs expectedHash: its fileRevision.`,
          );
        if (stale)
          throw new ToolFailure(`STALE_FILE: ${stale.file} is not what expectedHash names. Read it again.`);
        setLatest(sets, change.id, change, MAX_KEPT);
        const files = bases.map(({ path }) => path);
        return { patchsetId: change.id, status: "proposed", repository_id: repository.id, files };
      },
    }),
    defineTool({
      name: "patchset.validate",
      description: "Parse, type check, lint and test a whole patch set on one copy of the repository.",
      effect: "execute",
      input: patchsetId,
      run: async (input, options) => ({
        ...input,
        ...(await kept(sets, input.patchsetId, "UNKNOWN_PATCHSET_ID").validate(options)),
      }),
    }),
    defineTool({
      name: "patchset.apply",
      description: "Write a validated patch set: all of its files, or none.",
      effect: "write",
      hasBaseline: true,
      input: patchsetId,
      run: async (input, options) => ({
        ...input,
        ...(await apply(kept(sets, input.patchsetId, "UNKNOWN_PATCHSET_ID"), options)),
      }),
    }),
    defineTool({
      name: "patchset.rollback",
      description: "Take an applied patch set back, if its files have not changed since.",
      effect: "write",
      input: patchsetId,
      run: async (input, options) => ({
        ...input,
        ...(await kept(sets, input.patchsetId, "UNKNOWN_PATCHSET_ID").rollBack(options)),
      }),
    }),
  ];
}

async function patchMakers(
  repository: Repository,
  path: string,
  { edits, content, expectedHash }: z.output<typeof fileChange>,
  options: RequestOptions,
): Promise<(() => Patch)[]> {
  if (content !== undefined && !edits)
    return [
      () => ({ target_node: path, action: expectedHash ? "REPLACE_NODE" : "CREATE_FILE", value: content }),
    ];
  if (!edits || content !== undefined)
    throw new PleatError("INVALID_INPUT", `The change of ${path} needs either edits or content.`);
  const makers: (() => Patch)[] = [];
  for (const edit of edits) {
    const table = edit.symbol ? await symbolsCalled(repository, path, edit.symbol, options) : undefined;
    if (table?.symbols.length === 0)
      throw new ToolFailure(`UNKNOWN_SYMBOL: ${edit.symbol} is not in ${path}.`);
    const aim = table && onlySymbol(table, edit.symbol ?? "");
    makers.push(() => patchOf(path, { ...edit, aim }));
  }
  return makers;
}

/** The original's names for these fields are not on record, so the likely ones all work. */
function withOwnNames(given: unknown): unknown {
  if (typeof given !== "object" || given === null) return given;
  const fields: Record<string, unknown> = { ...given };
  for (const [name, others] of Object.entries(OTHER_NAMES))
    for (const other of others) fields[name] ??= fields[other];
  return fields;
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().slice(0, 12)}`;
}

function kept<T>(known: ReadonlyMap<string, T>, id: string, code: string): T {
  const value = known.get(id);
  if (value !== undefined) return value;
  throw new ToolFailure(`${code}: this server has no ${id}. Propose it again.`);
}
