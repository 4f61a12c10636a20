// A server lives for one call. In a resident engine it waits for the next, which brings it up to date or ends it.
import { createHash } from "node:crypto";
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { environmentKey } from "../base/environment.ts";
import { unlessUnreachable } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { openScratchFolder } from "../base/scratch-folder.ts";
import type { FileTable } from "../index/file-table.ts";
import { isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { isTooRecent, stampOf } from "../workspace/disk.ts";
import { enclosingWorkTree } from "../workspace/root.ts";
import { type Client, type Limits, startClient } from "./client.ts";
import { knows, libraryPathOf, prepareLaunch } from "./launch.ts";
import type { Server } from "./servers.ts";

/** Past these, starting anew is quicker. */
const MAX_OPEN_FILES = 500;
const MAX_SURROUNDING_FILES = 100_000;
const NEVER_READ = /^(?:\.git|\.pleat|\.cache|\.\w+_cache|__pycache__)$|\.(?:md|log|map|pyc)$/;

export interface RunningServer extends Pick<Client, "request"> {
  /** The folder that it takes for the project. */
  readonly root: string;
  /** The files of which it may have another text than the index. Each must be sent before any question. */
  readonly outdated: readonly string[];
  uriOf(path: string): string;
  send(path: string, text: string): Promise<void>;
}

interface Started {
  readonly client: Client;
  readonly root: string;
  /** The project as it was when the server began to read it. */
  readonly files: FileTable;
  readonly surroundings: string | undefined;
  readonly open: Map<string, { text: string; version: number }>;
  end(): Promise<void>;
}

const waiting = new Map<Server, Started & { timer: NodeJS.Timeout }>();
let keptMilliseconds = 0;

/** From now on, a server waits this long for another call. Returns the way to end those that wait. */
export function keepServers(milliseconds: number): () => Promise<unknown> {
  keptMilliseconds = milliseconds;
  return () => Promise.all([...waiting.keys()].map(async (server) => take(server)?.end()));
}

/** Lends `work` a server that has loaded the project. `samplePath` is one of the files that it will be asked about. */
export async function withServer(
  view: IndexView,
  server: Server,
  samplePath: string,
  limits: Limits,
  work: (running: RunningServer) => Promise<void>,
): Promise<void> {
  limits.signal?.throwIfAborted();
  const libraryPath = server.needsLibraryPath ? await libraryPathOf(view, samplePath) : [];
  const surroundings =
    keptMilliseconds > 0 && server.mayBeKept ? surroundingsOf(view, server, libraryPath) : undefined;
  const earlier = take(server);
  const isFit =
    earlier?.client.isAlive() &&
    earlier.surroundings === surroundings &&
    outdatedIn(earlier, view, server).length <= MAX_OPEN_FILES;
  if (!isFit) await earlier?.end();
  const started = earlier && isFit ? earlier : start(view, server, libraryPath, surroundings);
  let isKept = false;
  try {
    const outdated = isFit ? outdatedIn(started, view, server) : [];
    await started.client.lend(limits, () => work(lent(started, server, outdated)));
    isKept = surroundings !== undefined;
  } finally {
    // Nobody waits for this end, and the engine has no one to tell of a folder that it could not remove.
    const end = (): void =>
      void take(server)
        ?.end()
        .catch(() => undefined);
    if (isKept) waiting.set(server, { ...started, timer: setTimeout(end, keptMilliseconds) });
    else await started.end();
  }
}

function take(server: Server): Started | undefined {
  const started = waiting.get(server);
  clearTimeout(started?.timer);
  waiting.delete(server);
  return started;
}

function start(
  view: IndexView,
  server: Server,
  libraryPath: readonly string[],
  surroundings: string | undefined,
): Started {
  const scratch = openScratchFolder("server");
  try {
    const launch = prepareLaunch(view, server, scratch.path, libraryPath);
    const client = startClient(launch);
    const end = (): Promise<void> => client.end().finally(scratch.remove);
    return { client, root: launch.root, files: view.files, surroundings, open: new Map(), end };
  } catch (error) {
    scratch.remove();
    throw error;
  }
}

function lent({ client, root, open }: Started, { languageIds }: Server, outdated: string[]): RunningServer {
  const uriOf = (path: string): string => pathToFileURL(join(root, path)).href;
  const send = async (path: string, text: string): Promise<void> => {
    const before = open.get(path);
    if (before?.text === text) return;
    const document = { uri: uriOf(path), version: (before?.version ?? 0) + 1 };
    open.set(path, { text, version: document.version });
    const languageId = languageIds[extensionOf(path)] ?? languageIds[""];
    await (before
      ? client.notify("textDocument/didChange", { textDocument: document, contentChanges: [{ text }] })
      : client.notify("textDocument/didOpen", { textDocument: { ...document, languageId, text } }));
  };
  return { root, outdated, uriOf, send, request: client.request };
}

/** Times count too, as it may have read a file between a change and its undoing. */
function outdatedIn({ files, open }: Started, view: IndexView, server: Server): string[] {
  return view.files.all.flatMap((file) => {
    const before = files.get(file.path);
    const isSame = file.stamp !== "" && before?.stamp === file.stamp && before.hash === file.hash;
    return (!isSame || open.has(file.path)) && isReadable(file) && knows(server, file.path) ? file.path : [];
  });
}

/**
 * A digest of all that a server may read and we cannot send it: which files there are, and the times of
 * settings, libraries and build output. Undefined where that cannot be vouched for.
 */
function surroundingsOf(view: IndexView, server: Server, libraryPath: readonly string[]): string | undefined {
  const digest = createHash("sha1").update(JSON.stringify([view.root, libraryPath, environmentKey()]));
  const sources = new Set(
    view.files.all.flatMap((file) =>
      isReadable(file) && knows(server, file.path) ? join(view.root, file.path) : [],
    ),
  );
  const folders = new Set([enclosingWorkTree(view.root) ?? view.root, ...libraryPath]);
  const now = Date.now();
  let count = 0;
  for (const folder of folders) {
    for (const entry of unlessUnreachable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (NEVER_READ.test(entry.name)) continue;
      const path = join(folder, entry.name);
      const stats =
        entry.isDirectory() || sources.has(path) ? undefined : unlessUnreachable(() => statSync(path));
      const target = entry.isSymbolicLink() ? unlessUnreachable(() => realpathSync.native(path)) : path;
      if (++count > MAX_SURROUNDING_FILES || (stats?.isFile() && isTooRecent(stats, now))) return undefined;
      if (target && (stats ?? entry).isDirectory()) folders.add(target);
      digest.update(`${path}\0${target}\0${stats?.isFile() ? stampOf(stats) : ""}\0`);
    }
  }
  return digest.digest("hex");
}
