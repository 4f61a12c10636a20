import { randomUUID } from "node:crypto";
import { INTERNAL_ERROR, type Message, type Request, errorOf, idKey, messageOfFields } from "./messages.ts";
import { type RawJson, field, isArray, isObject, itemsOf, objectOf, stringOf } from "./raw-json.ts";
import { nameOf } from "./shrinker.ts";

const MOST_PAGES = 1000;

/** Every tool of the server and the results that listed them, or a JSON-RPC error. */
export type Catalog = { tools: RawJson[]; pages: RawJson[] } | { error: RawJson };

interface Reading {
  /** The client's request that needs the catalog. */
  readonly request: Request;
  readonly pages: RawJson[];
  readonly cursors: Set<string>;
  readonly done: (catalog: Catalog) => void;
}

/** Asks the server for all pages of its tools. Nothing is cached, so no answer is stale. */
export class CatalogReader {
  /** No client can be using these ids, not even another proxy. */
  readonly #idPrefix = `pleat-${randomUUID()}-`;
  readonly #readings = new Map<RawJson, Reading>();
  readonly #send: (message: RawJson) => void;
  #requestCount = 0;
  #cancelledCount = 0;

  constructor(send: (message: RawJson) => void) {
    this.#send = send;
  }

  get isReading(): boolean {
    return this.#readings.size > 0;
  }

  /** A cancelled request may still be answered, and the client must not see that answer. */
  get expectsReplies(): boolean {
    return this.isReading || this.#cancelledCount > 0;
  }

  read(request: Request, done: (catalog: Catalog) => void): void {
    this.#askForPage({ request, pages: [], cursors: new Set(), done }, undefined);
  }

  /** Whether the reply was to one of our requests. */
  accept(reply: Message): boolean {
    const id = stringOf(reply.id);
    if (id === undefined || !id.startsWith(this.#idPrefix)) return false;
    const key = JSON.stringify(id);
    const reading = this.#readings.get(key);
    this.#readings.delete(key);
    if (reading === undefined) this.#cancelledCount = Math.max(0, this.#cancelledCount - 1);
    else this.#addPage(reading, reply);
    return true;
  }

  /** Stops reading for this request of the client, and returns the id under which the server knows it. */
  cancel(clientId: RawJson): RawJson | undefined {
    for (const [id, { request }] of this.#readings) {
      if (idKey(request.id) !== idKey(clientId)) continue;
      this.#readings.delete(id);
      this.#cancelledCount++;
      return id;
    }
    return undefined;
  }

  failAll(reason: string): void {
    const readings = [...this.#readings.values()];
    this.#readings.clear();
    for (const { done } of readings) done({ error: errorOf(INTERNAL_ERROR, reason) });
  }

  #askForPage(reading: Reading, cursor: RawJson | undefined): void {
    const id = JSON.stringify(`${this.#idPrefix}${++this.#requestCount}`);
    this.#readings.set(id, reading);
    // In the newer era every request carries the version. Progress must rise, which it would not across pages.
    const meta = field(reading.request.params, "_meta");
    const _meta = isObject(meta) ? objectOf({ progressToken: undefined }, meta) : undefined;
    this.#send(messageOfFields({ id, method: '"tools/list"', params: objectOf({ _meta, cursor }) }));
  }

  #addPage(reading: Reading, { result, error }: Message): void {
    const { pages, cursors, done } = reading;
    if (result === undefined || !isArray(field(result, "tools"))) {
      // Some servers mark the last page with an empty cursor; for others it is a real one.
      if ([...cursors].at(-1) === "") return done(catalogOf(pages));
      const fault = errorOf(INTERNAL_ERROR, "The server's reply to tools/list holds no list of tools.");
      return done({ error: isObject(error) ? error : fault });
    }
    pages.push(result);
    const cursor = stringOf(field(result, "nextCursor"));
    if (cursor === undefined || cursors.has(cursor)) return done(catalogOf(pages));
    if (pages.length >= MOST_PAGES)
      return done({ error: errorOf(INTERNAL_ERROR, `The server lists over ${MOST_PAGES} pages of tools.`) });
    cursors.add(cursor);
    this.#askForPage(reading, JSON.stringify(cursor));
  }
}

function catalogOf(pages: RawJson[]): Catalog {
  const byName = new Map<string, RawJson>();
  for (const tool of pages.flatMap((page) => itemsOf(field(page, "tools")))) {
    const name = nameOf(tool);
    if (name !== undefined && !byName.has(name)) byName.set(name, tool);
  }
  return { tools: [...byName.values()], pages };
}
