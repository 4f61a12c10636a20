import { setMaxListeners } from "node:events";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import {
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
  createMessageConnection,
} from "vscode-jsonrpc/node";
import { beforeProcessEnds, endTree } from "../base/processes.ts";
import type { Server } from "./servers.ts";

export interface Launch {
  readonly server: Server;
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The folder that the server takes for the project. */
  readonly root: string;
}

export interface Limits {
  readonly seconds: number;
  readonly signal: AbortSignal | undefined;
}

export interface Client {
  /** Undefined where the server answers with an error. Its message may quote restricted text, so it is dropped. */
  readonly request: <T>(method: string, parameters: object) => Promise<T | undefined>;
  notify(method: string, parameters: object): Promise<void>;
  /** Runs `work` once the project is loaded. After a failure, the server is of no more use. */
  lend(limits: Limits, work: () => Promise<void>): Promise<void>;
  isAlive(): boolean;
  /** It is gone afterwards, with all that it started. */
  end(): Promise<void>;
}

/** Its message continues a sentence that begins with the server's name. */
export class ServerFailure extends Error {}

const CAPABILITIES = {
  workspace: { configuration: true, workspaceFolders: true },
  // A server that can be asked for diagnostics does not work them out unasked.
  textDocument: { definition: { linkSupport: true }, diagnostic: { dynamicRegistration: true } },
  experimental: { serverStatusNotification: true },
};

export function startClient(launch: Launch): Client {
  const { argv, cwd, env } = launch;
  const child = spawn(argv[0] ?? "", argv.slice(1), {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const forget = beforeProcessEnds(() => endTree(child));
  const gone = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  const failure = new AbortController();
  const failWith = (message: string) => (): void => failure.abort(new ServerFailure(message));
  const unlessFailed = <T>(work: () => Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      failure.signal.throwIfAborted();
      const fail = (): void => reject(failure.signal.reason);
      failure.signal.addEventListener("abort", fail);
      void work()
        .then(resolve, reject)
        .finally(() => failure.signal.removeEventListener("abort", fail));
    });
  setMaxListeners(0, failure.signal);
  child.once("error", failWith("could not be started")).once("exit", failWith("stopped unexpectedly"));

  const writer = new StreamMessageWriter(child.stdin as NodeJS.WritableStream);
  const write = writer.write.bind(writer);
  // The connection leaves a failed write of a request as an unhandled rejection, which would end this process.
  writer.write = (message) => write(message).catch(failWith("stopped unexpectedly"));
  const reader = new StreamMessageReader(child.stdout as NodeJS.ReadableStream);
  // Its timer for half a message would keep this process alive.
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, writer);
  connection.onClose(failWith("stopped unexpectedly"));
  // Not the connection's errors, which include a failed write to a server that is merely gone.
  reader.onError(failWith("does not keep to the protocol"));
  let loaded: Promise<void> | undefined;
  const client: Client = {
    request: <T>(method: string, parameters: object) =>
      unlessFailed(() => connection.sendRequest<T>(method, parameters)).catch((error: unknown) => {
        if (!(error instanceof ResponseError)) throw error;
        return undefined;
      }),
    notify: (method, parameters) => unlessFailed(() => connection.sendNotification(method, parameters)),
    async lend({ seconds, signal }, work) {
      signal?.throwIfAborted();
      const abort = (): void => failure.abort(signal?.reason);
      const timer = setTimeout(
        failWith(`did not finish in ${seconds} s (PLEAT_SERVER_SECONDS)`),
        seconds * 1000,
      );
      signal?.addEventListener("abort", abort);
      try {
        await unlessFailed(() => (loaded ??= initialize(launch, connection, client)).then(work));
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
      }
    },
    isAlive: () => !failure.signal.aborted,
    async end() {
      failWith("has ended")();
      connection.dispose();
      endTree(child);
      forget();
      await gone;
      child.stdout?.destroy();
    },
  };
  return client;
}

async function initialize(
  { server, root }: Launch,
  connection: MessageConnection,
  client: Client,
): Promise<void> {
  connection.onRequest((method, parameters) =>
    method === "workspace/configuration"
      ? (parameters as { items: { section?: string }[] }).items.map(
          ({ section = "" }) => server.settings?.[section] ?? null,
        )
      : null,
  );
  const ready = new Promise<void>((resolve) => {
    if (!server.isReady) resolve();
    connection.onNotification((method, parameters) => {
      if (server.isReady?.(method, { ...(parameters as object) })) resolve();
    });
  });
  connection.listen();
  const { href: uri } = pathToFileURL(root);
  const answer = await client.request("initialize", {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: basename(root) }],
    capabilities: CAPABILITIES,
    initializationOptions: server.initializationOptions,
  });
  if (!answer) throw new ServerFailure("refused to start");
  await client.notify("initialized", {});
  await ready;
}
