// Only positions are taken from a server, so nothing that it read can reach a reply.
import { fileURLToPath } from "node:url";
import { getOrCreate, groupBy } from "../base/collections.ts";
import { isMasked, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { ServerFailure } from "./client.ts";
import { allowedSeconds, blankedText, knows } from "./launch.ts";
import { type RunningServer, withServer } from "./running.ts";
import { type Position, SentText } from "./sent-text.ts";
import { SERVERS, type Server } from "./servers.ts";

export interface Place {
  readonly path: string;
  readonly start: number;
}

/** Where a name is declared: one use can mean several declarations, as on a union type. */
export type Definition = Place | "library";

export interface Definitions<P extends Place> {
  /** Lacks the places at which no server could tell. */
  readonly found: ReadonlyMap<P, readonly Definition[]>;
  /** A sentence for each server that was needed, and was missing, slow or dead. */
  readonly notes: readonly string[];
}

interface Range {
  readonly start: Position;
}
type Location = { uri: string; range: Range } | { targetUri: string; targetSelectionRange: Range };

/** Asks the servers that know these places' languages, and no others. */
export async function definitionsAt<P extends Place>(
  view: IndexView,
  places: readonly P[],
  signal?: AbortSignal,
): Promise<Definitions<P>> {
  const found = new Map<P, Definition[]>();
  const notes: string[] = [];
  for (const server of SERVERS) {
    const own = places.filter(({ path }) => knows(server, path));
    if (!own[0]) continue;
    const [seconds, { path }] = [allowedSeconds(), own[0]];
    try {
      if (seconds === 0) throw new ServerFailure("is switched off (PLEAT_SERVER_SECONDS)");
      await withServer(view, server, path, { seconds, signal }, (running) =>
        ask(view, server, running, own, found),
      );
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      notes.push(`${server.name} ${error.message}, so what it could have settled stays possible.`);
    }
  }
  return { found, notes };
}

async function ask<P extends Place>(
  view: IndexView,
  server: Server,
  running: RunningServer,
  places: readonly P[],
  found: Map<P, Definition[]>,
): Promise<void> {
  const byPath = groupBy(places, ({ path }) => path);
  // An open file is read from us. The server is to learn no more from restricted code than we do.
  const masked = view.files.all.filter(
    (file) => isReadable(file) && isMasked(file) && knows(server, file.path),
  );
  const documents = new Map<string, SentText>();
  for (const path of new Set([...masked.map((file) => file.path), ...running.outdated, ...byPath.keys()])) {
    const sent = new SentText(blankedText(view, path), byPath.get(path) ?? [], server.hideCalls);
    documents.set(path, sent);
    await running.send(path, sent.text);
  }

  /** Undefined for a file of the project that we cannot read, such as one that a build wrote. */
  const definitionOf = (location: Location): Definition | undefined => {
    const [uri, range] =
      "uri" in location
        ? [location.uri, location.range]
        : [location.targetUri, location.targetSelectionRange];
    const path = uri.startsWith("file:") ? relativeToRoot(running.root, fileURLToPath(uri)) : undefined;
    if (path === undefined) return "library";
    const file = view.files.get(path);
    if (!file) return server.libraryFolders?.test(path) ? "library" : undefined;
    if (!isReadable(file)) return undefined;
    return {
      path,
      start: getOrCreate(documents, path, () => new SentText(view.source(path).text)).offsetAt(range.start),
    };
  };
  const askAt = async (place: P): Promise<void> => {
    const answer = await running.request<Location | Location[] | null>("textDocument/definition", {
      textDocument: { uri: running.uriOf(place.path) },
      position: documents.get(place.path)?.positionOf(place.start),
    });
    const definitions = [answer ?? []].flat().map(definitionOf);
    if (definitions.length > 0 && definitions.every((each) => each !== undefined))
      found.set(place, definitions);
  };
  for (const inFile of byPath.values()) await Promise.all(inFile.map(askAt));
}
