import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { artifactAt } from "../../operations/audit/artifact.ts";
import { realPath } from "../roots.ts";
import { type ForeignTool, ToolFailure, defineTool } from "../tool.ts";
import { importOldArtifacts } from "./old-artifacts.ts";

type Stored = Awaited<ReturnType<typeof artifactAt>>;

const artifactId = z.string().min(1).describe("An id, or a prefix that only one has");

/** The store belongs to no repository. */
export function artifactTools(): ForeignTool[] {
  const root = realPath(
    process.env.CODE_SHRINKER_ARTIFACT_ROOT || join(homedir(), ".hermes", "cache", "code-shrinker-artifacts"),
  );
  let imported: Promise<void> | undefined;
  const perform = async (request: Parameters<typeof artifactAt>[1]): Promise<Stored> => {
    await (imported ??= importOldArtifacts(root));
    return artifactAt(root, request).catch((error: unknown) => {
      const isMissing = error instanceof PleatError && error.code === "TARGET_NOT_FOUND";
      throw isMissing ? new ToolFailure(`Artifact not found: ${request.id}`) : error;
    });
  };

  return [
    defineTool({
      name: "artifact.put",
      description: "Keep a text under its SHA-256.",
      effect: "keep",
      input: {
        content: z.string(),
        contentType: z.string().optional().describe("A media type (text/plain)"),
        compress: z.boolean().default(true),
        ttl: z.number().min(0).optional().describe("Seconds to keep it; 0 is for ever"),
        pin: z.boolean().optional(),
        sensitive: z.boolean().optional().describe("A label"),
        redacted: z.boolean().optional().describe("A label"),
        tags: z.array(z.string()).optional(),
      },
      async run({ contentType, compress, ...rest }) {
        const stored = await perform({
          action: "put",
          content_type: contentType || undefined,
          uncompressed: !compress,
          ...rest,
        });
        return { ...described(stored), contentHash: stored.id, compressedSize: stored.stored_size };
      },
    }),
    defineTool({
      name: "artifact.get",
      description: "An artifact's whole text.",
      effect: "read",
      input: { artifactId },
      run: async ({ artifactId: id }) => ({ content: (await perform({ action: "get", id })).content }),
    }),
    defineTool({
      name: "artifact.get_chunk",
      description: "One chunk of an artifact, of at most 5,000 characters.",
      effect: "read",
      input: { artifactId, chunkIndex: z.int().min(0).default(0) },
      async run({ artifactId: id, chunkIndex }) {
        const { content, chunk_count } = await perform({ action: "chunk", id, index: chunkIndex });
        return { chunkIndex, data: content, totalChunks: chunk_count };
      },
    }),
    defineTool({
      name: "artifact.copy_text",
      description: "An artifact's first 100,000 characters, under a header that names it.",
      effect: "read",
      input: { artifactId },
      run: async ({ artifactId: id }) => ({
        artifactId: id,
        copyText: (await perform({ action: "copy", id })).content,
      }),
    }),
    defineTool({
      name: "artifact.pin",
      description: "Pin or unpin an artifact. A pinned one neither expires nor can be deleted.",
      effect: "keep",
      input: { artifactId, pin: z.boolean().default(true) },
      async run({ artifactId: id, pin }) {
        const stored = await perform({ action: "pin", id, unpin: !pin });
        return { artifactId: stored.id, pinned: stored.pinned };
      },
    }),
    defineTool({
      name: "artifact.delete",
      description: "Delete an artifact that is not pinned.",
      effect: "write",
      input: { artifactId },
      run: async ({ artifactId: id }) => ({ deleted: (await perform({ action: "delete", id })).deleted }),
    }),
    defineTool({
      name: "artifact.list",
      description: "List the artifacts, newest first.",
      effect: "read",
      input: {
        pinned: z.boolean().optional(),
        tag: z.string().optional(),
        limit: z.int().min(0).optional().describe("(50)"),
      },
      async run({ pinned, tag, limit }) {
        const { artifacts = [] } = await perform({
          action: "list",
          pinned,
          tags: tag ? [tag] : [],
          limit: limit || 50,
        });
        return {
          artifacts: artifacts.map((each) => ({
            ...described(each),
            artifactId: each.id.slice(0, 12),
            pinned: each.pinned,
            created: each.created,
            tags: each.tags,
          })),
        };
      },
    }),
    defineTool({
      name: "artifact.stats",
      description: "The number and size of the artifacts.",
      effect: "read",
      input: {},
      async run() {
        const stats = await perform({ action: "stats" });
        return {
          count: stats.count,
          pinned: stats.pinned_count,
          totalBytes: stats.size,
          compressedBytes: stats.stored_size,
          compressionRatio: stats.saved_percent,
          storePath: root,
        };
      },
    }),
    defineTool({
      name: "artifact.gc",
      description: "Remove the artifacts that have expired and are not pinned.",
      effect: "write",
      input: {},
      async run() {
        const { removed = [] } = await perform({ action: "gc" });
        return { removed: removed.length, ids: removed };
      },
    }),
  ];
}

function described({ id, size, compressed, content_type, chunk_count }: Stored): object {
  return { artifactId: id, size, compressed, mimeType: content_type, chunkCount: chunk_count };
}
