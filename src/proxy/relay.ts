// Decides what becomes of each line. It knows nothing of processes or streams.
import { constants } from "node:buffer";
import { SharedBatches } from "../base/batches.ts";
import { CatalogReader } from "./catalog-reader.ts";
import { type ToolFilter, ambiguityOf, hiddenToolMessage } from "./filter.ts";
import { handleLazyRequest, isLazyRequest } from "./lazy.ts";
import {
  INVALID_PARAMS,
  INVALID_REQUEST,
  type Message,
  PARSE_ERROR,
  errorReply,
  idKey,
  isReply,
  isRequest,
  readMessage,
} from "./messages.ts";
import { type RawJson, asRawJson, field, isArray, mapItems, mapMembers, objectOf } from "./raw-json.ts";
import { type ShrinkSettings, nameOf, shrinkEntry } from "./shrinker.ts";

/** The methods whose replies are rewritten, each with the key of its list. */
const LIST_KEYS = new Map([
  ["tools/list", "tools"],
  ["prompts/list", "prompts"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resourceTemplates"],
]);

export interface RelaySettings {
  readonly shrink: ShrinkSettings;
  readonly filter: ToolFilter | undefined;
  readonly isLazy: boolean;
}

export interface Peers {
  toClient(line: Buffer | string): void;
  toServer(line: Buffer | string): void;
}

export class Relay {
  readonly #settings: RelaySettings;
  readonly #peers: Peers;
  readonly #reader: CatalogReader;
  readonly #batches: SharedBatches;
  /** The list key of each list request that has no reply yet, by id key. */
  readonly #awaitedLists = new Map<string, string>();

  constructor(settings: RelaySettings, peers: Peers) {
    this.#settings = settings;
    this.#peers = peers;
    this.#reader = new CatalogReader((message) => peers.toServer(`${message}\n`));
    this.#batches = new SharedBatches((batch) => peers.toClient(`${batch}\n`));
  }

  /** Whether we may yet have to ask the server for a page. */
  get needsServerInput(): boolean {
    return this.#reader.isReading;
  }

  fromClient(line: Buffer): void {
    const text = textOf(line);
    const json = text === undefined ? undefined : asRawJson(text);
    // A laxer parser may find a call in what is not JSON, and some readers end a line at a carriage return.
    if (this.#settings.filter !== undefined && text?.trim() !== "" && (json?.includes("\r") ?? true))
      return this.#answer(errorReply("null", PARSE_ERROR, "Send each message as JSON on one line."));
    if (json === undefined) return this.#peers.toServer(line);

    const forwarded = isArray(json)
      ? this.#routeBatch(json)
      : this.#route(readMessage(json), (reply) => this.#answer(reply));
    if (forwarded !== undefined) this.#peers.toServer(replaced(line, json, forwarded));
  }

  fromServer(line: Buffer): void {
    const isAwaited =
      this.#awaitedLists.size > 0 || this.#reader.expectsReplies || this.#batches.expectsReplies;
    const text = isAwaited ? textOf(line) : undefined;
    const json = text === undefined ? undefined : asRawJson(text);
    if (json === undefined) return this.#peers.toClient(line);

    const forwarded = isArray(json) ? mapBatch(json, (item) => this.#rewrite(item)) : this.#rewrite(json);
    if (forwarded !== undefined) this.#peers.toClient(replaced(line, json, forwarded));
  }

  /** Settles whatever the client still waits for from us. */
  serverEnded(): void {
    this.#reader.failAll("The server ended before it listed its tools.");
    this.#batches.flush();
  }

  #answer(reply: RawJson): void {
    if (!this.#batches.settle(idKey(field(reply, "id")!), reply)) this.#peers.toClient(`${reply}\n`);
  }

  #routeBatch(batch: RawJson): RawJson | undefined {
    const replies: RawJson[] = [];
    const awaited: string[] = [];
    let isShared = false;
    let isRouted = false;
    const answer = (reply: RawJson): void => (isRouted ? this.#answer(reply) : void replies.push(reply));
    const forwarded = mapBatch(batch, (item) => {
      const message = readMessage(item);
      const replyCount = replies.length;
      const routed = this.#route(message, answer);
      if (isRequest(message) && replies.length === replyCount) awaited.push(idKey(message.id));
      isShared ||= routed === undefined;
      return routed;
    });
    isRouted = true;
    if (isShared) this.#batches.open(replies, awaited);
    return forwarded;
  }

  /** What the server gets of one message from the client. */
  #route(message: Message, answer: (reply: RawJson) => void): RawJson | undefined {
    const { filter, shrink, isLazy } = this.#settings;
    const refuse = (code: number, reason: string): undefined => {
      shrink.debug?.(reason);
      if (message.id !== undefined) answer(errorReply(message.id, code, reason));
      return undefined;
    };

    const ambiguity = filter === undefined ? undefined : ambiguityOf(message.json);
    if (ambiguity !== undefined)
      return refuse(INVALID_REQUEST, `The tool filter cannot check this message: ${ambiguity}.`);
    if (isRequest(message)) {
      // A cancelled list may never be answered, and its id may be used again.
      this.#awaitedLists.delete(idKey(message.id));
      if (isLazy && isLazyRequest(message))
        return handleLazyRequest(message, { reader: this.#reader, filter, shrink, answer });
      const listKey = LIST_KEYS.get(message.method);
      if (listKey !== undefined) this.#awaitedLists.set(idKey(message.id), listKey);
    }
    if (message.method === "tools/call" && filter?.(nameOf(message.params)) === false)
      return refuse(INVALID_PARAMS, hiddenToolMessage(nameOf(message.params)));
    return message.method === "notifications/cancelled" ? this.#routeCancellation(message) : message.json;
  }

  #routeCancellation({ json, params }: Message): RawJson {
    const clientId = field(params, "requestId");
    if (clientId === undefined) return json;
    this.#batches.settle(idKey(clientId));
    const requestId = this.#reader.cancel(clientId);
    return requestId === undefined ? json : objectOf({ params: objectOf({ requestId }, params) }, json);
  }

  /** What the client gets, here and now, of one message from the server. */
  #rewrite(json: RawJson): RawJson | undefined {
    const message = readMessage(json);
    if (!isReply(message)) return json;
    if (this.#reader.accept(message)) return undefined;
    const key = idKey(message.id);
    const listKey = this.#awaitedLists.get(key);
    this.#awaitedLists.delete(key);
    const reply = listKey === undefined ? json : this.#shrinkList(json, listKey);
    return this.#batches.settle(key, reply) ? undefined : reply;
  }

  #shrinkList(reply: RawJson, listKey: string): RawJson {
    const { filter, shrink } = this.#settings;
    const shrinkOrHide = (entry: RawJson): RawJson | undefined =>
      listKey === "tools" && filter?.(nameOf(entry)) === false ? undefined : shrinkEntry(entry, shrink);
    return mapField(reply, "result", (result) =>
      mapField(result, listKey, (entries) => mapItems(entries, shrinkOrHide)),
    );
  }
}

function mapField(object: RawJson, name: string, change: (value: RawJson) => RawJson): RawJson {
  return mapMembers(object, ({ key, value }) => (key === name ? change(value) : value));
}

/** A batch that we have emptied is not sent. */
function mapBatch(batch: RawJson, change: (message: RawJson) => RawJson | undefined): RawJson | undefined {
  const changed = mapItems(batch, change);
  return changed === "[]" && changed !== batch ? undefined : changed;
}

function textOf(line: Buffer): string | undefined {
  return line.length > constants.MAX_STRING_LENGTH ? undefined : line.toString();
}

/** The very same bytes, unless the message changed. The line's ending stays either way. */
function replaced(line: Buffer, before: RawJson, after: RawJson): Buffer | string {
  return after === before ? line : after + (/\r?\n$/.exec(line.subarray(-2).toString())?.[0] ?? "");
}
