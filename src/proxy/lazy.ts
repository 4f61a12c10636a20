// Answers the requests that `--lazy` takes over.
import { CLIENT_ARGUMENTS } from "../base/client-arguments.ts";
import type { CatalogReader } from "./catalog-reader.ts";
import { type ToolFilter, hiddenToolMessage } from "./filter.ts";
import { CALL_TOOL, DESCRIBE_TOOL, indexOf, lazyTools } from "./lazy-index.ts";
import { INVALID_PARAMS, type Request, errorReply, messageOfFields, textReply } from "./messages.ts";
import {
  type RawJson,
  arrayOf,
  asRawJson,
  field,
  isObject,
  membersOf,
  objectOf,
  stringOf,
} from "./raw-json.ts";
import { type ShrinkSettings, nameOf, shrinkEntry } from "./shrinker.ts";

export interface LazyContext {
  readonly reader: CatalogReader;
  readonly filter: ToolFilter | undefined;
  readonly shrink: ShrinkSettings;
  readonly answer: (reply: RawJson) => void;
}

export function isLazyRequest({ method, params }: Request): boolean {
  if (method !== "tools/call") return method === "tools/list";
  const name = nameOf(params);
  return name === DESCRIBE_TOOL || name === CALL_TOOL;
}

/** Returns the message to send to the server in its place, or else answers it, now or later. */
export function handleLazyRequest(request: Request, context: LazyContext): RawJson | undefined {
  if (request.method === "tools/list") list(request, context);
  else if (nameOf(request.params) === DESCRIBE_TOOL) describe(request, context);
  else return unwrapCall(request, context);
  return undefined;
}

function withTools(
  request: Request,
  { reader, filter, answer }: LazyContext,
  reply: (tools: RawJson[], pages: RawJson[]) => RawJson,
): void {
  reader.read(request, (catalog) => {
    if ("error" in catalog) return answer(messageOfFields({ id: request.id, error: catalog.error }));
    const tools = catalog.tools.filter((tool) => filter?.(nameOf(tool)) ?? true);
    answer(reply(tools, catalog.pages));
  });
}

function list(request: Request, context: LazyContext): void {
  if (stringOf(field(request.params, "cursor")))
    return context.answer(errorReply(request.id, INVALID_PARAMS, "Invalid cursor: this list has one page."));
  withTools(request, context, (tools, pages) => {
    const listed = arrayOf(lazyTools(tools.map((tool) => shrinkEntry(tool, context.shrink))));
    const result = objectOf({ tools: listed, nextCursor: undefined, ...cachingOf(pages) }, pages[0]);
    return messageOfFields({ id: request.id, result });
  });
}

/** The index may be cached no longer, and shared no wider, than any page that went into it. */
function cachingOf(pages: readonly RawJson[]): Record<string, RawJson> {
  const lifetimes = pages.map((page) => Number(field(page, "ttlMs"))).filter(Number.isFinite);
  const isPrivate = pages.some((page) => stringOf(field(page, "cacheScope")) === "private");
  return {
    ...(lifetimes.length > 0 && { ttlMs: String(Math.min(...lifetimes)) }),
    ...(isPrivate && { cacheScope: '"private"' }),
  };
}

function describe(request: Request, context: LazyContext): void {
  const wanted = field(field(request.params, "arguments"), "name") ?? "null";
  withTools(request, context, (tools) => {
    const shrink = (tool: RawJson): RawJson => shrinkEntry(tool, context.shrink);
    if (wanted === "null" || wanted === '""') return textReply(request, indexOf(tools.map(shrink)));
    const tool = tools.find((candidate) => nameOf(candidate) === stringOf(wanted));
    if (tool === undefined)
      return textReply(request, `No tool is named ${wanted}. Omit name to list them all.`, true);
    return textReply(request, objectOf({ icons: undefined, _meta: undefined }, shrink(tool)));
  });
}

/** The call keeps its id and its other parameters, so replies, progress, retries and cancellation need no help. */
function unwrapCall(request: Request, { filter, answer }: LazyContext): RawJson | undefined {
  const refuse = (reason: string): undefined => {
    answer(textReply(request, reason, true));
  };
  const call = field(request.params, "arguments");
  const name = nameOf(call);
  if (name === undefined) return refuse(`${CALL_TOOL} needs "name", a tool listed by ${DESCRIBE_TOOL}.`);
  if (filter?.(name) === false) return refuse(hiddenToolMessage(name));
  const stray = membersOf(call).find(
    ({ key }) => key !== "name" && key !== "arguments" && !CLIENT_ARGUMENTS.has(key),
  );
  if (stray !== undefined) return refuse(`Put ${stray.rawKey} inside "arguments".`);

  const given = field(call, "arguments") ?? "null";
  // Models often send a free-form object as a string of JSON. Its line breaks would end the message.
  const quoted = stringOf(given);
  const toolArguments = quoted === undefined ? given : asRawJson(quoted)?.replace(/[\r\n]/g, " ");
  if (toolArguments !== "null" && !isObject(toolArguments)) return refuse('"arguments" must be an object.');

  const fields = { name: JSON.stringify(name), arguments: toolArguments === "null" ? "{}" : toolArguments };
  return objectOf({ params: objectOf(fields, request.params) }, request.json);
}
