// Copies a store that Code Shrinker left in the same folder into ours, once. Its own files stay as they are.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import { replaceFile } from "../../base/files.ts";
import { sha256 } from "../../base/hashes.ts";
import { artifactAt } from "../../operations/audit/artifact.ts";

const MARKER = "pleat-import.json";
const MAX_BYTES = 50 * 2 ** 20;

const oldIndex = z.object({ artifacts: z.record(z.string().regex(/^[\da-f]{64}$/), z.unknown()) });
const oldEntry = z.object({
  compressed: z.boolean().default(false),
  mimeType: z.string().optional(),
  chunkCount: z.int().default(1),
  created: z.string(),
  ttl: z.number().default(0),
  pinned: z.boolean().optional(),
  redacted: z.boolean().optional(),
  sensitive: z.boolean().optional(),
  tags: z.array(z.string()).optional(),
});

/** What cannot be copied is reported on stderr, and does not keep the store from working. */
export async function importOldArtifacts(root: string): Promise<void> {
  const index = join(root, "_metadata.json");
  if (!existsSync(index) || existsSync(join(root, MARKER))) return;
  const warn = (what: string, error: unknown): void =>
    void process.stderr.write(`pleat: ${what} was not imported: ${messageOf(error)}\n`);
  try {
    const { artifacts } = oldIndex.parse(JSON.parse(readFileSync(index, "utf8")));
    for (const [hash, entry] of Object.entries(artifacts))
      await importOne(root, hash, entry).catch((error: unknown) => warn(`artifact ${hash}`, error));
    // Without this, a deleted artifact would come back at the next start.
    replaceFile(join(root, MARKER), JSON.stringify({ version: 1 }), 0o600);
  } catch (error) {
    warn(index, error);
  }
}

async function importOne(root: string, hash: string, entry: unknown): Promise<void> {
  const { compressed, mimeType, chunkCount, created, ttl, pinned, ...labels } = oldEntry.parse(entry);
  const path = join(root, hash.slice(0, 2), hash);
  const files = chunkCount > 1 ? Array.from({ length: chunkCount }, (_, at) => `${path}.chunk${at}`) : [path];
  const stored = Buffer.concat(files.map((file) => readFileSync(file)));
  const content = (compressed ? inflateSync(stored, { maxOutputLength: MAX_BYTES }) : stored).toString();
  if (sha256(content) !== hash) throw new Error("its content does not match its hash");
  const left = ttl > 0 ? Math.max(0.001, ttl - (Date.now() - Date.parse(created)) / 1000) : 0;
  await artifactAt(root, {
    action: "put",
    content,
    content_type: mimeType,
    ttl: left,
    pin: pinned,
    ...labels,
  });
}
