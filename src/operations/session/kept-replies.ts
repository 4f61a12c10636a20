// A short CLI reply is sent without the tokenizer. It waits here, as a file, until `stats` counts it.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isMissingPath } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import type { IndexView } from "../../index/view.ts";

export interface KeptReply {
  readonly call: number;
  readonly path: string;
  readonly restrictions: string;
}

/** The number is the version of this layout. */
const FOLDER = "uncounted-1";
const MAX_KEPT = 200;

export function keepReply(stateDirectory: string, view: IndexView, call: number, reply: string): void {
  const folder = join(stateDirectory, FOLDER);
  const path = join(folder, `${call}.${restrictionsOf(view)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  rmSync(path, { force: true });
  writeFileSync(path, reply, { flag: "wx", mode: 0o600 });
}

/** The newest first. */
export function keptReplies(stateDirectory: string): KeptReply[] {
  const folder = join(stateDirectory, FOLDER);
  try {
    return readdirSync(folder)
      .map((name) => {
        const [call = "", restrictions = ""] = name.split(".");
        return { call: Number(call), restrictions, path: join(folder, name) };
      })
      .sort((a, b) => b.call - a.call);
  } catch (error) {
    if (isMissingPath(error)) return [];
    throw error;
  }
}

/** Drops the oldest, and all from before the last change to what is restricted: they may hold such text. */
export function pruneReplies(stateDirectory: string, peek: () => IndexView | undefined): void {
  const kept = keptReplies(stateDirectory);
  const view = kept.length > 0 ? peek() : undefined;
  const current = view && restrictionsOf(view);
  for (const [index, { path, restrictions }] of kept.entries()) {
    if (index >= MAX_KEPT || restrictions !== current) rmSync(path, { force: true });
  }
}

export function isMasked({ protections }: { protections: string | null }): boolean {
  return protections?.includes('"restrict"') ?? false;
}

function restrictionsOf({ files }: IndexView): string {
  const restricted = files.all.filter((file) => file.status === "withheld" || isMasked(file));
  return sha256(restricted.map(({ path, hash }) => path + hash).join("\0")).slice(0, 12);
}
