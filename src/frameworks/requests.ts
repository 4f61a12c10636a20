// Calls that send an HTTP request, and the routes that they may reach.
import type { Code } from "./code/code.ts";
import { type Flow, HOLE } from "./code/flow.ts";
import { ANY, methodNamed } from "./framework.ts";

export interface Request {
  readonly call: Code;
  readonly method: string;
  /** Without its host and query. It starts with a `HOLE` where a base may come before it. */
  readonly path: string;
}

export interface Endpoint {
  readonly method: string;
  readonly route: string;
  readonly isMounted: boolean;
}

/** `get`, `getJson`, `PostAsJsonAsync`, `postForEntity`, `$post`. */
const VERB = /^\$?(get|post|put|patch|delete|del|head|options)(?:Json|For[A-Z]\w+|\w*Async|Form)?$/i;
const SENDER =
  /fetch|request|axios|^(?:ky|got|ajax|api\w*|http\w*|client|open|send|call|json|inject|exchange|uri|useSWR)$/i;
const OWN_HOST = /^https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|test\w*|…)(?::[\d…]+)?(?=\/)/;
const PARAMETER = /^[:*]|[{<[(…]/;
const REST = /^\*|^\[+\.\.\.|\.\.\.\}$|^<path:|^\{\*|:path\}$/;

/** A file without this sends no request that could be followed. */
export const MAY_REQUEST = /["'`}]\/[\w$#{"'`]|:\/\/|\(\$?["'`][\w-]+\//;

export function requestOf(call: Code, flow: Flow): Request | undefined {
  const verb = VERB.exec(call.name)?.[1]?.replace(/^del$/i, "delete");
  if (call.decorates || (!verb && !SENDER.test(call.name))) return undefined;
  if (
    call.items.some(({ is }) => is === "function") &&
    call.items[0]?.is === "text" &&
    !/\$|ajax/.test(call.of?.name ?? "")
  )
    return undefined;
  const setting = (name: string): Code | undefined =>
    call.fields.get(name) ?? call.items.map((item) => flow.field(item, name)).find(Boolean);
  const isClient = /api|http|client|axios|request|agent|ky/i.test(call.of?.source ?? call.name);
  const path = [...call.items.slice(0, 3), setting("url") ?? setting("path")]
    .slice(0, verb && call.items[0]?.is !== "record" && call.items.length > 0 ? 1 : undefined)
    .map((item) => pathIn(flow.text(item), isClient))
    .find(Boolean);
  if (!path) return undefined;
  const named = (code: Code): string | undefined =>
    methodNamed(flow.text(code)) ??
    (code.is === "member" ? methodNamed(code.name.replace(/^Method/, "")) : undefined);
  const stated = setting("method");
  // Options that are built elsewhere may hold a method.
  const isPlain = /fetch|axios/i.test(call.name) && call.items.slice(1).every(({ is }) => is === "record");
  const method =
    methodNamed(verb ?? "") ??
    (stated ? named(stated) : call.items.slice(0, 3).map(named).find(Boolean)) ??
    call.chain.map(({ name }) => methodNamed(name)).find(Boolean) ??
    (isPlain && !stated ? "GET" : ANY);
  // Only the browser's own function has no base.
  const hasBase = call.name !== "fetch" && !path.startsWith(HOLE);
  return { call, method, path: hasBase ? HOLE + path : path };
}

function pathIn(url: string, isClient: boolean): string | undefined {
  const path = url.replace(OWN_HOST, "").replace(/[?#].*/s, "");
  if (/\s|\/\//.test(path) || (path !== "/" && !/\w/.test(path))) return undefined;
  if (path.startsWith("/")) return path;
  return path.startsWith(HOLE) || (isClient && path.includes("/"))
    ? `${HOLE}/${path.replace(/^…+\/?/, "")}`
    : undefined;
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((part) => part !== "");
}

export function isParameter(segment: string): boolean {
  return PARAMETER.test(segment);
}

/** The endpoints that fit a request best: a whole path before the end of one, and a word before a parameter. */
export function reachedBy<T extends Endpoint>(request: Omit<Request, "call">, endpoints: readonly T[]): T[] {
  const hasBase = request.path.startsWith(HOLE);
  const asked = segmentsOf(request.path.slice(Number(hasBase)));
  const scored = endpoints
    .filter(({ method }) => method === request.method || method === ANY || request.method === ANY)
    .map((endpoint) => ({ endpoint, score: fit(asked, hasBase, endpoint) }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  return scored.filter(({ score }) => score === best).map(({ endpoint }) => endpoint);
}

/** Zero where it does not fit. */
function fit(asked: readonly string[], hasBase: boolean, { route, isMounted }: Endpoint): number {
  const written = segmentsOf(route);
  const offered = written[0] === HOLE ? written.slice(1) : written;
  const isOpen = !isMounted || offered !== written;
  if (REST.test(offered.at(-1) ?? "")) {
    const start = offered.slice(0, -1);
    return asked.length >= start.length && wordsShared(asked.slice(0, start.length), start) > 0 ? 1 : 0;
  }
  const surplus = asked.length - offered.length;
  // A development server or a proxy often takes `/api` off.
  const mayDiffer = surplus < 0 ? hasBase : isOpen || (surplus === 1 && asked[0] === "api");
  if (surplus !== 0 && !mayDiffer) return 0;
  const length = Math.min(asked.length, offered.length);
  const [ours, theirs] = [asked.slice(asked.length - length), offered.slice(offered.length - length)];
  const words = wordsShared(ours, theirs);
  if (words < 0 || (words === 0 && surplus !== 0)) return 0;
  return 2 + 2 * words + Number(surplus === 0);
}

/** Below zero where some segment differs. */
function wordsShared(asked: readonly string[], offered: readonly string[]): number {
  let words = 0;
  for (const [index, segment] of offered.entries()) {
    if (isParameter(segment)) continue;
    // What follows a word directly is most likely a query.
    if (asked[index]?.replace(/(?<=\w)…$/, "").toLowerCase() !== segment.toLowerCase()) return -1;
    words++;
  }
  return words;
}
