import type { JSONRPCMessage, Server, Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { SharedBatches } from "../base/batches.ts";
import { IncomingText, type Reading, type Refusal, asMessage, batchOf } from "./incoming.ts";
import { logProblem, parentGone, signalled } from "./lifetime.ts";

const LINE_FEED = 0x0a;
const BATCHING_PROTOCOL = "2025-03-26";

/** Serves both protocol eras, until the client goes away. */
export async function serveOverStdio(createServer: () => Server): Promise<void> {
  const transport = new LineTransport();
  const connection = serveStdio(createServer, { transport, onerror: logProblem });
  await Promise.race([transport.finished, signalled(), parentGone()]);
  // Closing cancels the calls in flight; a commit that has begun still finishes.
  await connection.close();
}

/**
 * The SDK's own transport is silent about a malformed line, closes at an oversized one, and drops the
 * calls in flight when stdin ends. This one answers all three.
 */
class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  #finish = (): void => undefined;
  /** Input has ended and every request is answered, or nobody reads our output any more. */
  readonly finished = new Promise<void>((resolve) => (this.#finish = resolve));
  /** A list, since requests that are piped in by hand often share an id. */
  readonly #unanswered: unknown[] = [];
  readonly #batches = new SharedBatches((batch) => process.stdout.write(`${batch}\n`));
  #line = new IncomingText();
  #hasInputEnded = false;
  #takesBatches = false;

  async start(): Promise<void> {
    process.stdin.on("data", (chunk: Buffer) => this.#read(chunk));
    for (const event of ["end", "close", "error"]) process.stdin.on(event, () => this.#endInput());
    process.stdout.on("error", () => this.#finish());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.#write(message);
    if (!this.#batches.settle(JSON.stringify(message.id), JSON.stringify(message))) this.#write(message);
    this.#settle(message.id);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  #read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      this.#line.add(chunk.subarray(start, end));
      this.#endLine();
      start = end + 1;
    }
    this.#line.add(chunk.subarray(start));
  }

  #endLine(): void {
    const parsed = this.#line.parse();
    this.#line = new IncomingText();
    if (!parsed) return;
    const batch = "value" in parsed && this.#takesBatches ? batchOf(parsed.value) : undefined;
    if (batch) return this.#deliverBatch(batch);
    const reading = "value" in parsed ? asMessage(parsed.value) : parsed;
    if ("refusal" in reading) this.#write(reading.refusal);
    else this.#deliver(reading.value);
  }

  #deliverBatch(batch: readonly Reading<JSONRPCMessage>[]): void {
    const messages = batch.flatMap((reading) => ("value" in reading ? reading.value : []));
    this.#batches.open(
      batch.flatMap((reading) => ("refusal" in reading ? JSON.stringify(reading.refusal) : [])),
      messages.flatMap((message) =>
        "method" in message && "id" in message ? JSON.stringify(message.id) : [],
      ),
    );
    for (const message of messages) this.#deliver(message);
  }

  #deliver(message: JSONRPCMessage): void {
    if ("method" in message) {
      if (message.method === "initialize")
        this.#takesBatches = message.params?.protocolVersion === BATCHING_PROTOCOL;
      // A cancelled request gets no answer, and a subscription gets its own only when we close.
      if (message.method === "notifications/cancelled") {
        this.#batches.settle(JSON.stringify(message.params?.requestId));
        this.#settle(message.params?.requestId);
      } else if ("id" in message && message.method !== "subscriptions/listen")
        this.#unanswered.push(message.id);
    }
    this.onmessage?.(message);
  }

  #write(message: JSONRPCMessage | Refusal): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  #endInput(): void {
    this.#endLine();
    this.#hasInputEnded = true;
    this.#settle(undefined);
  }

  #settle(id: unknown): void {
    const at = this.#unanswered.indexOf(id);
    if (at >= 0) this.#unanswered.splice(at, 1);
    if (this.#hasInputEnded && this.#unanswered.length === 0) this.#finish();
  }
}
