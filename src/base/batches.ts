interface Batch {
  readonly awaited: Set<string>;
  readonly replies: string[];
}

/** Joins replies, each as JSON text, into the one array that a batch of JSON-RPC requests is owed. */
export class SharedBatches {
  readonly #byRequest = new Map<string, Batch>();
  readonly #send: (batch: string) => void;

  constructor(send: (batch: string) => void) {
    this.#send = send;
  }

  get expectsReplies(): boolean {
    return this.#byRequest.size > 0;
  }

  /** `replies` are those that we have already; `awaited` are the id keys of the other requests. */
  open(replies: string[], awaited: readonly string[]): void {
    const batch = { replies, awaited: new Set(awaited) };
    for (const key of awaited) this.#byRequest.set(key, batch);
    this.#sendIfWhole(batch);
  }

  /** Whether a batch was waiting for this request. A cancelled one has no reply. */
  settle(key: string, reply?: string): boolean {
    const batch = this.#byRequest.get(key);
    if (batch === undefined) return false;
    this.#byRequest.delete(key);
    batch.awaited.delete(key);
    if (reply !== undefined) batch.replies.push(reply);
    this.#sendIfWhole(batch);
    return true;
  }

  /** Sends what each batch has so far. */
  flush(): void {
    for (const key of this.#byRequest.keys()) this.settle(key);
  }

  #sendIfWhole({ awaited, replies }: Batch): void {
    if (awaited.size === 0 && replies.length > 0) this.#send(`[${replies.join(",")}]`);
  }
}
