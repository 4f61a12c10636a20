import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer as createHttpServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Server } from "@modelcontextprotocol/server";
import { PleatError, messageOf, toPleatError } from "../base/errors.ts";
import { type AccessOptions, accessRule, urlHost, withoutBrackets } from "./http-access.ts";
import { refuse } from "./http-endpoint.ts";
import { logProblem, signalled } from "./lifetime.ts";

export interface HttpOptions extends AccessOptions {
  readonly transport: "http" | "sse";
  /** 0 takes any free port. */
  readonly port: number;
  onListening(url: string): void;
}

/** Serves until a signal comes. Unlike a stdio server, it outlives the process that started it. */
export async function serveOverHttp(createServer: () => Server, options: HttpOptions): Promise<void> {
  // What a name resolves to is not ours to know, so only a number counts as loopback.
  const host = options.host.toLowerCase() === "localhost" ? "127.0.0.1" : withoutBrackets(options.host);
  const denialOf = accessRule({ ...options, host });
  const endpoint =
    options.transport === "http"
      ? (await import("./streamable-http.ts")).streamableHttp(createServer)
      : (await import("./sse.ts")).serverSentEvents(createServer);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const denial = denialOf(request.headers);
    if (denial?.status === 401) response.setHeader("www-authenticate", "Bearer");
    if (denial) return refuse(response, denial.status, denial.message);
    const url = new URL(`http://localhost/${(request.url ?? "").replace(/^\/|\/(?=\?|$)/g, "")}`);
    if (!(await endpoint.handle(request, response, url))) {
      refuse(response, 404, `Nothing is here. Connect to ${endpoint.path}.`);
    }
  }

  const listener = createHttpServer((request, response) => {
    handle(request, response).catch((failure: unknown) => {
      // A client that hung up halfway is no fault of ours, and cannot be told.
      if (request.readableAborted) return;
      logProblem(toPleatError(failure));
      if (response.headersSent) response.destroy();
      else refuse(response, 500, messageOf(failure));
    });
  });
  const stop = signalled();
  try {
    await once(listener.listen(options.port, host), "listening");
  } catch (error) {
    throw new PleatError("IO_ERROR", `${messageOf(error)}. Choose another --port or --host.`);
  }
  options.onListening(`http://${urlHost(host)}:${(listener.address() as AddressInfo).port}${endpoint.path}`);
  await stop;
  listener.close();
  await endpoint.close();
  listener.closeAllConnections();
}
