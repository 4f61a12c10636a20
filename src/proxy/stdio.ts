// Joins our standard streams to the server's through a relay.
import type { Writable } from "node:stream";
import { Relay, type RelaySettings } from "./relay.ts";
import { type ServerProcess, readLines, reportUnlessClosed } from "./server-process.ts";

/** How long the client's EOF is held back from a server that still owes us a page of tools. */
const PAGE_MILLISECONDS = 10_000;
/** How long output may drain after a signal: the client may have stopped reading. */
const DRAIN_MILLISECONDS = 2000;

/** Returns the server's exit status, once all that it wrote has been passed on. */
export async function relayStdio(server: ServerProcess, settings: Promise<RelaySettings>): Promise<number> {
  const { stdin, stdout } = process;
  let hasClientEnded = false;
  let isClientReading = true;
  let isAtLineStart = true;

  const toClient = (line: Buffer | string): void => {
    if (!isClientReading) return;
    // The server's last line may be cut short, and a reply of ours must not join it.
    if (!isAtLineStart) stdout.write("\n");
    stdout.write(line);
    isAtLineStart = line.at(-1) === "\n" || line.at(-1) === 0x0a;
  };
  const toServer = (line: Buffer | string): void => server.send(line);
  const loadingRelay = settings.then((loaded) => new Relay(loaded, { toClient, toServer }));
  const passOnEnd = (relay: Relay): void => {
    if (hasClientEnded && !relay.needsServerInput) server.input.end();
  };

  stdout.on("error", (error) => {
    reportUnlessClosed(error);
    isClientReading = false;
    server.closeOutput();
    server.input.end();
  });

  const relayClient = async (): Promise<void> => {
    const relay = await loadingRelay;
    await readLines(stdin, async (lines) => {
      const backlog = stdout.writableLength;
      for (const line of lines) relay.fromClient(line);
      // Only our own replies may make the client wait. A cancellation must get past the server's backlog.
      if (stdout.writableLength > backlog) await drained(stdout);
      await drained(server.input);
    });
    hasClientEnded = true;
    passOnEnd(relay);
    setTimeout(() => server.input.end(), PAGE_MILLISECONDS).unref();
  };

  const relayServer = async (): Promise<void> => {
    await server.readLines(async (lines) => {
      const relay = await loadingRelay;
      for (const line of lines) relay.fromServer(line);
      passOnEnd(relay);
      if (isClientReading) await drained(stdout);
    });
    (await loadingRelay).serverEnded();
  };

  const exited = server.status.then((status) => {
    if (server.wasToldToStop) setTimeout(() => process.exit(status), DRAIN_MILLISECONDS).unref();
    return status;
  });
  try {
    const finished = Promise.all([exited, relayServer()]);
    const [status] = await Promise.race([finished, relayClient().then(() => finished)]);
    return status;
  } catch (error) {
    server.signal("SIGTERM");
    throw error;
  } finally {
    stdin.destroy();
  }
}

function drained(stream: Writable): Promise<void> | undefined {
  if (!stream.writableNeedDrain) return undefined;
  return new Promise((resolve) => {
    const events = ["drain", "finish", "close", "error"];
    const done = (): void => {
      for (const event of events) stream.off(event, done);
      resolve();
    };
    for (const event of events) stream.on(event, done);
  });
}
