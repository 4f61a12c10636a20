import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { replaceFile } from "../../base/files.ts";
import type { patch } from "../../operations/edit/patch.ts";
import type { DataOf } from "../../operations/operation.ts";
import { headCommit } from "../../operations/views/call-graph.ts";
import { realPath } from "../roots.ts";
import { dataOf } from "../tool.ts";
import type { Repository } from "./repositories.ts";

const COMMIT = /^[\da-f]{7,64}$/i;

/** Tells Memory Wiki of an applied change. The change stands whatever happens here, so this never rejects. */
export async function announcePatch(
  repository: Repository,
  patchId: string,
  givenCommit: string | undefined,
  { id, files, changed_symbols: symbols }: DataOf<typeof patch>,
  report: object,
): Promise<object> {
  // Hermes does not pass HERMES_HOME on to its servers.
  const home = realPath(process.env.HERMES_HOME || join(homedir(), ".hermes"));
  if (!process.env.HERMES_HOME && !existsSync(home))
    return { status: "skipped", reason: `${home} does not exist` };
  try {
    const commit = COMMIT.test(givenCommit ?? "")
      ? givenCommit
      : (await dataOf(repository.engine, headCommit, {}, {})).commit;
    const event = {
      event_version: 1,
      type: "patch_applied",
      // The reader takes no other name.
      producer: "mcp-code-shrinker",
      event_id: randomUUID(),
      repository_id: repository.id,
      patch_id: patchId,
      outcome: "applied",
      ...(commit && { commit_sha: commit }),
      changed_files: files.map(({ path }) => path.normalize("NFC")),
      changed_symbols: symbols.map(({ name }) => name),
      per_file: files.map(({ path, sha256_before: before, sha256_after: after }) => ({
        file_path: path.normalize("NFC"),
        ...(before && { old_content_hash: before }),
        ...(after && { new_content_hash: after }),
      })),
      validation_report: report,
      rollback_steps: `In ${repository.root}, run: pleat undo ${id}`,
    };
    const inbox = join(home, "context-coordination", "inbox", "code-shrinker");
    const path = join(inbox, `${Date.now()}-${event.event_id}.json`);
    mkdirSync(inbox, { recursive: true });
    // The reader takes every `*.json`, so the file gets that name only once it is whole.
    replaceFile(path, JSON.stringify(event), 0o600);
    return { status: "written", path };
  } catch (error) {
    return { status: "failed", reason: messageOf(error) };
  }
}
