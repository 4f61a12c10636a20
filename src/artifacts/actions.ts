import { PleatError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { CHUNK_CHARACTERS, chunksOf, headOf } from "./chunks.ts";
import { type Artifact, type ArtifactStore, shortId } from "./store.ts";

export interface ArtifactRequest {
  readonly action: "put" | "get" | "chunk" | "copy" | "pin" | "delete" | "list" | "stats" | "gc";
  readonly id?: string | undefined;
  readonly content?: string | undefined;
  readonly content_type?: string | undefined;
  readonly uncompressed?: boolean | undefined;
  readonly ttl?: number | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly pin?: boolean | undefined;
  readonly sensitive?: boolean | undefined;
  readonly redacted?: boolean | undefined;
  readonly index?: number | undefined;
  readonly unpin?: boolean | undefined;
  readonly pinned?: boolean | undefined;
  readonly limit?: number | undefined;
}

/** Each action fills the fields that `docs/utilities.md` lists for it. */
export interface ArtifactResult extends Partial<Artifact> {
  readonly content?: string;
  readonly index?: number;
  readonly truncated?: boolean;
  readonly deleted?: string;
  readonly artifacts?: readonly Artifact[];
  readonly count?: number;
  readonly pinned_count?: number;
  readonly saved_percent?: number;
  readonly root?: string;
  readonly removed?: readonly string[];
}

export interface ArtifactReply {
  readonly data: ArtifactResult;
  readonly text: string;
}

const COPY_CHARACTERS = 100_000;
const DEFAULT_LIMIT = 50;

export function performAction(store: ArtifactStore, request: ArtifactRequest): ArtifactReply {
  const required = (field: "id" | "content"): string => {
    const value = request[field];
    if (value !== undefined) return value;
    throw new PleatError("INVALID_INPUT", `artifact ${request.action}: "${field}" is required.`);
  };
  switch (request.action) {
    case "put": {
      const { content_type: contentType, uncompressed, ttl, pin, sensitive, redacted, tags } = request;
      const options = { contentType, compress: !uncompressed, ttlSeconds: ttl, pinned: pin };
      return described(store.put(required("content"), { ...options, sensitive, redacted, tags }));
    }
    case "get": {
      const { artifact, content } = store.get(required("id"));
      return { data: { ...artifact, content }, text: content.replace(/\n$/, "") };
    }
    case "chunk":
      return chunk(store.get(required("id")), request.index ?? 0);
    case "copy":
      return copy(store.get(required("id")));
    case "pin":
      return described(store.pin(required("id"), !request.unpin));
    case "delete": {
      const deleted = store.delete(required("id"));
      return { data: { deleted }, text: `Deleted ${shortId(deleted)}.` };
    }
    case "list":
      return list(store, request);
    case "stats":
      return stats(store);
    case "gc": {
      const removed = store.collectGarbage();
      return { data: { removed }, text: `Removed ${plural(removed.length, "expired artifact")}.` };
    }
  }
}

/** The start of a reply that holds content, for a budget that the whole would pass. */
export function cutContent({ data }: ArtifactReply, characters: number): ArtifactReply {
  const content = headOf(data.content ?? "", characters);
  // Only a copy says whether it is truncated, and its header is no part of the artifact.
  const header = data.truncated === undefined ? 0 : content.indexOf("\n") + 1;
  const next = data.index ?? Math.floor((content.length - header) / CHUNK_CHARACTERS);
  return {
    data: { id: data.id, chunk_count: data.chunk_count, content, truncated: true },
    text: `${content}\n… cut; the rest: artifact chunk ${shortId(data.id ?? "")} --index ${next}`,
  };
}

function described(artifact: Artifact): ArtifactReply {
  return { data: artifact, text: lineOf(artifact) };
}

function lineOf({ id, size, chunk_count, pinned, expires, sensitive, redacted, tags }: Artifact): string {
  const notes = [
    plural(size, "byte"),
    chunk_count > 1 && `${chunk_count} chunks`,
    pinned ? "pinned" : expires && `expires ${expires}`,
    sensitive && "sensitive",
    redacted && "redacted",
    tags.length > 0 && `tags: ${tags.join(" ")}`,
  ];
  return `${shortId(id)} ${notes.filter(Boolean).join(", ")}`;
}

type Stored = ReturnType<ArtifactStore["get"]>;

function chunk({ artifact, content: whole }: Stored, index: number): ArtifactReply {
  const last = artifact.chunk_count - 1;
  const content = chunksOf(whole)[index];
  if (content === undefined)
    throw new PleatError(
      "INVALID_INPUT",
      `${shortId(artifact.id)} has no chunk ${index}. Its chunks are 0 to ${last}.`,
    );
  return { data: { ...artifact, index, content }, text: `chunk ${index} of 0-${last}\n${content}` };
}

function copy({ artifact, content: whole }: Stored): ArtifactReply {
  const kept = headOf(whole, COPY_CHARACTERS);
  const truncated = kept.length < whole.length;
  const note = truncated ? `; the first ${kept.length} of ${whole.length} characters` : "";
  const content = `artifact:${artifact.id} (${artifact.content_type}, ${plural(artifact.size, "byte")}${note})\n${kept}`;
  return { data: { ...artifact, content, truncated }, text: content };
}

function list(
  store: ArtifactStore,
  { pinned, tags = [], limit = DEFAULT_LIMIT }: ArtifactRequest,
): ArtifactReply {
  const matching = store
    .list()
    .filter((artifact) => pinned !== !artifact.pinned && tags.every((tag) => artifact.tags.includes(tag)));
  const artifacts = matching.slice(0, limit);
  const lines = artifacts.map(lineOf);
  if (matching.length > limit) lines.push(`… ${matching.length - limit} more; raise the limit.`);
  return { data: { artifacts, count: matching.length }, text: lines.join("\n") || "No artifacts." };
}

function stats(store: ArtifactStore): ArtifactReply {
  const all = store.list();
  const size = all.reduce((sum, artifact) => sum + artifact.size, 0);
  const stored = all.reduce((sum, artifact) => sum + artifact.stored_size, 0);
  const pinned = all.filter((artifact) => artifact.pinned).length;
  const saved = size === 0 ? 0 : Math.round(100 * (1 - stored / size));
  return {
    data: {
      count: all.length,
      pinned_count: pinned,
      size,
      stored_size: stored,
      saved_percent: saved,
      root: store.root,
    },
    text: `${plural(all.length, "artifact")} (${pinned} pinned), ${size} bytes stored in ${stored} (${saved}% saved), at ${store.root}`,
  };
}
