import { expect, test } from "vitest";
import { call, lineOf, openRelay, reply, request } from "./support.ts";

const VERSION = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
const read = { name: "read", description: "Read the file. It must exist.", inputSchema: { type: "object" } };
const erase = { name: "erase", description: "Erase the disk. DEPRECATED." };

/** Sends a request, answers each request for a page in turn, and returns what both sides saw. */
function exchange(relay, message, pages) {
  const asked = [];
  let step = relay.client(message);
  for (const page of pages) {
    expect(step.client).toEqual([]);
    asked.push(step.toServer[0]);
    step = relay.server({ jsonrpc: "2.0", id: asked.at(-1).id, ...(page.error ? page : { result: page }) });
  }
  expect(step.server).toEqual([]);
  return { asked, answer: step.toClient[0] };
}

const lazy = (globs = {}) => openRelay({ isLazy: true, ...globs });
const indexIn = ({ answer }) => answer.result.tools[0].description;

test("all pages become one index, under the strictest caching", () => {
  const listing = exchange(lazy(), request("x", "tools/list", { _meta: { ...VERSION, progressToken: 1 } }), [
    { tools: [read], nextCursor: "2", resultType: "complete", ttlMs: 900, cacheScope: "public" },
    { tools: [erase], resultType: "complete", ttlMs: 5, cacheScope: "private" },
  ]);
  expect(listing.asked.map(({ params }) => params)).toEqual([
    { _meta: VERSION },
    { _meta: VERSION, cursor: "2" },
  ]);
  const { tools, ...rest } = listing.answer.result;
  expect(listing.answer.id).toBe("x");
  expect(rest).toEqual({ resultType: "complete", ttlMs: 5, cacheScope: "private" });
  expect(tools.map(({ name }) => name)).toEqual(["describe_tool", "call_tool"]);
  expect(indexIn(listing)).toMatch(/\nread: Read file\nerase \(deprecated\): Erase disk$/);
});

test("the calling tool claims no safety, since the tools behind it can change", () => {
  const tools = [{ ...read, annotations: { readOnlyHint: true } }];
  const { answer } = exchange(lazy(), request(1, "tools/list"), [{ tools }]);
  expect(answer.result.tools[1].annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: false,
    openWorldHint: true,
  });
});

test("a cursor that comes round again, or an empty one that is refused, ends the list", () => {
  const page = (nextCursor) => ({ tools: [read], nextCursor });
  for (const pages of [
    [page("2"), page("2")],
    [page(""), { error: { code: -32602, message: "No" } }],
  ])
    expect(indexIn(exchange(lazy(), request(1, "tools/list"), pages))).toMatch(/Tools:\nread: Read file$/);
});

test("an error on a later page is the answer, not half an index", () => {
  const error = { code: -32000, message: "Busy" };
  const { answer } = exchange(lazy(), request(1, "tools/list"), [
    { tools: [read], nextCursor: "2" },
    { error },
  ]);
  expect(answer).toEqual({ jsonrpc: "2.0", id: 1, error });
});

test("a cursor from the client is invalid", () => {
  expect(exchange(lazy(), request(1, "tools/list", { cursor: "2" }), []).answer.error.code).toBe(-32602);
});

test("a long index fits a client's limit, and says how to get the rest", () => {
  const tools = Array.from({ length: 500 }, (_, number) => ({ ...read, name: `read_${number}` }));
  const index = indexIn(exchange(lazy(), request(1, "tools/list"), [{ tools }]));
  expect(Buffer.byteLength(index)).toBeLessThanOrEqual(2048);
  expect(index).toMatch(/Omit name.* read_0, .*, and \d+ more$/);
  const { answer } = exchange(lazy(), call(2, "describe_tool"), [{ tools }]);
  expect(answer.result.content[0].text.split("\n")).toHaveLength(500);
});

test("a tool on a later page is described with no list before, in the era of the request", () => {
  const pages = [{ tools: [erase], nextCursor: "2" }, { tools: [read] }];
  const params = { name: "describe_tool", arguments: { name: "read" } };
  const content = [
    { type: "text", text: JSON.stringify({ ...read, description: "Read file. It must exist." }) },
  ];
  expect(exchange(lazy(), request(1, "tools/call", params), pages).answer.result).toEqual({ content });
  expect(
    exchange(lazy(), request(1, "tools/call", { ...params, _meta: VERSION }), pages).answer.result,
  ).toEqual({
    content,
    resultType: "complete",
  });
});

test("a call keeps its id, numbers and other parameters, and its reply keeps its bytes", () => {
  const relay = lazy();
  const rest = '"_meta":{"progressToken":7},"requestState":"s","inputResponses":{}';
  const inner = '"name":"call_tool","arguments":{"n":1234567890123456789}';
  const { server } = relay.client(
    `{"id":1,"method":"tools/call","params":{${rest},"name":"call_tool","arguments":{${inner}}}}`,
  );
  expect(server).toEqual([`{"id":1,"method":"tools/call","params":{${rest},${inner}}}\n`]);
  const result = '{"id": 1, "result": {"resultType": "input_required"}}';
  expect(relay.server(result).client).toEqual([lineOf(result)]);
});

test.each([
  [undefined, {}],
  [null, {}],
  ['{\n"path": "x"\n}', { path: "x" }],
])("the arguments %j are sent as %j", (given, sent) => {
  const { server } = lazy().client(call(1, "call_tool", { name: "read", arguments: given }));
  expect(server[0].trimEnd()).not.toContain("\n");
  expect(JSON.parse(server[0])).toEqual(call(1, "read", sent));
});

test.each([
  [undefined, 'needs "name"'],
  [{ name: "read", path: "x" }, 'Put "path" inside "arguments"'],
  [{ name: "read", arguments: "x" }, "must be an object"],
  [{ name: "erase" }, "hides it"],
])("call_tool refuses %j", (args, reason) => {
  const { result } = exchange(lazy({ exclude: ["erase"] }), call(1, "call_tool", args), []).answer;
  expect(result).toEqual({
    isError: true,
    content: [{ type: "text", text: expect.stringContaining(reason) }],
  });
});

test("a hidden tool is neither indexed nor described, and the filter spares our own two", () => {
  const relay = lazy({ include: ["read"] });
  const pages = [{ tools: [read, erase] }];
  expect(indexIn(exchange(relay, request(1, "tools/list"), pages))).not.toContain("erase");
  expect(exchange(relay, call(2, "describe_tool", { name: "erase" }), pages).answer.result.isError).toBe(
    true,
  );
  expect(relay.client(call(3, "call_tool", { name: "read" })).toServer).toEqual([call(3, "read", {})]);
});

test("cancelling a list cancels our request, whose late reply is dropped", () => {
  const relay = lazy();
  const [{ id }] = relay.client(request(1, "tools/list")).toServer;
  const cancel = (requestId) => ({ method: "notifications/cancelled", params: { requestId } });
  expect(relay.client(cancel("1")).toServer).toEqual([cancel("1")]);
  expect(relay.client(cancel(1)).toServer).toEqual([cancel(id)]);
  expect(relay.server(reply(id, { tools: [read], nextCursor: "2" }))).toMatchObject({
    client: [],
    server: [],
  });
});

test("a batch that holds a list gets one array", () => {
  const relay = lazy();
  const [page, rest] = relay.client([
    request(1, "tools/list"),
    call(2, "call_tool", { name: "read" }),
  ]).toServer;
  expect(rest).toEqual([call(2, "read", {})]);
  expect(relay.server([reply(2, {})]).client).toEqual([]);
  expect(relay.server(reply(page.id, { tools: [] })).toClient).toEqual([
    [reply(2, {}), reply(1, { tools: [] })],
  ]);
});

test("a server that ends in the middle of a list leaves an error", () => {
  const relay = lazy();
  relay.client(request(1, "tools/list"));
  expect(relay.serverEnds().toClient).toMatchObject([{ id: 1, error: { code: -32603 } }]);
});

test("an argument that Gemini CLI adds for itself is dropped", () => {
  const { server } = lazy().client(call(1, "call_tool", { name: "read", wait_for_previous: true }));
  expect(JSON.parse(server[0])).toEqual(call(1, "read", {}));
});
