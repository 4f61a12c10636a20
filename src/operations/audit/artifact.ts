import * as z from "zod";
import type { ArtifactReply, ArtifactResult } from "../../artifacts/actions.ts";
import type { ProjectPlace } from "../../artifacts/project-file.ts";
import { PleatError, toPleatError } from "../../base/errors.ts";
import type { Ladder } from "../../read/answer.ts";
import { budgetField, parseInput } from "../input.ts";
import { defineOperation } from "../operation.ts";

const MAX_TTL_SECONDS = 100 * 365 * 24 * 60 * 60;
const CHARACTERS_PER_STEP = 20;

const input = z.strictObject({
  action: z
    .enum(["put", "get", "chunk", "copy", "pin", "delete", "list", "stats", "gc"])
    .describe("What to do"),
  id: z.string().min(1).optional().describe("An id or a unique prefix; for put, a file or - for stdin"),
  file: z.string().min(1).optional().describe("put: a file of the project"),
  content: z.string().optional().describe("put: the text"),
  content_type: z.string().min(1).max(200).optional().describe("put: a media type"),
  uncompressed: z.boolean().optional().describe("put: do not compress"),
  ttl: z.number().min(0).max(MAX_TTL_SECONDS).optional().describe("put: seconds to keep it; 0 is for ever"),
  tags: z.array(z.string().min(1).max(200)).optional().describe("put, list: a tag"),
  pin: z.boolean().optional().describe("put: keep it past its ttl, and refuse to delete it"),
  sensitive: z.boolean().optional().describe("put: a label"),
  redacted: z.boolean().optional().describe("put: a label"),
  index: z.int().min(0).optional().describe("chunk: which one, from 0"),
  unpin: z.boolean().optional().describe("pin: take the pin off"),
  pinned: z.boolean().optional().describe("list: only the pinned"),
  limit: z.int().min(1).optional().describe("list: at most this many; default 50"),
  budget: budgetField,
});

type Input = z.output<typeof input>;

const FIELDS_OF: Readonly<Record<Input["action"], readonly string[]>> = {
  put: ["file", "content", "content_type", "uncompressed", "ttl", "tags", "pin", "sensitive", "redacted"],
  get: ["id"],
  chunk: ["id", "index"],
  copy: ["id"],
  pin: ["id", "unpin"],
  delete: ["id"],
  list: ["tags", "pinned", "limit"],
  stats: [],
  gc: [],
};

export const artifact = defineOperation({
  name: "artifact",
  summary: "Keep long texts, such as logs, under their hashes, and read them back whole or in chunks.",
  effect: "write",
  input,
  cli: {
    positional: ["action", "id"],
    flags: { tags: "tag" },
    async prepare(typed, io) {
      const { id, ...rest } = typed;
      if (typed.action !== "put") return typed;
      const hasSource = "content" in rest || "file" in rest;
      if (hasSource && id !== undefined) throw twoSources();
      if (id === "-" || (id === undefined && !hasSource && !process.stdin.isTTY))
        return { ...rest, content: await io.readStdin() };
      return { file: id, ...rest };
    },
  },

  async run(call, request): Promise<ArtifactReply | Ladder<ArtifactResult>> {
    const [{ artifactRoot }, { cutContent }] = await Promise.all([
      import("../../artifacts/index.ts"),
      import("../../artifacts/actions.ts"),
    ]);
    call.forbidRetry();
    const reply = await perform(artifactRoot(call.stateDirectory), request, call);
    const steps = Math.ceil((reply.data.content?.length ?? 0) / CHARACTERS_PER_STEP);
    return { steps, at: (step) => (step === steps ? reply : cutContent(reply, step * CHARACTERS_PER_STEP)) };
  },
});

/** The same operation on a store of the caller's choosing. It needs no project, and so takes no `file`. */
export async function artifactAt(root: string, given: z.input<typeof input>): Promise<ArtifactResult> {
  try {
    // Content is bounded by the store's own limit, which is above that of a request.
    const { content, ...rest } = given;
    const request = parseInput("artifact", input, typeof content === "string" ? rest : given);
    return (await perform(root, { ...request, content: content ?? undefined })).data;
  } catch (error) {
    throw toPleatError(error);
  }
}

async function perform(root: string, request: Input, project?: ProjectPlace): Promise<ArtifactReply> {
  const { action, budget: _budget, ...fields } = request;
  const [stray] =
    Object.entries(fields).find(([key, value]) => value !== undefined && !FIELDS_OF[action].includes(key)) ??
    [];
  if (stray) throw new PleatError("INVALID_INPUT", `artifact ${action} does not take "${stray}".`);
  const [{ withArtifacts }, { performAction }] = await Promise.all([
    import("../../artifacts/index.ts"),
    import("../../artifacts/actions.ts"),
  ]);
  const complete = request.file === undefined ? request : await withFileRead(request, request.file, project);
  return withArtifacts(root, (store) => performAction(store, complete));
}

async function withFileRead(request: Input, file: string, project: ProjectPlace | undefined): Promise<Input> {
  if (request.content !== undefined) throw twoSources();
  if (!project) throw new PleatError("INVALID_INPUT", 'artifact put: without a project, give "content".');
  const { readProjectFile } = await import("../../artifacts/project-file.ts");
  const { text, isMasked } = await readProjectFile(project, file);
  return { ...request, content: text, redacted: request.redacted || isMasked };
}

function twoSources(): PleatError {
  return new PleatError("INVALID_INPUT", "artifact put: give one file or one content, not both.");
}
