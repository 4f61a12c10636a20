import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LineSplitter } from "../../src/proxy/lines.ts";
import { Relay } from "../../src/proxy/relay.ts";
import { call, lineOf, openRelay, reply, request, shrink } from "./support.ts";

const entries = (description) => [{ name: "read", description }];
const listed = (id, key = "tools") => reply(id, { [key]: entries("Read the file") });
const trimmed = (id, key = "tools") => reply(id, { [key]: entries("Read file") });

describe("lists", () => {
  test.each([
    ["tools/list", "tools"],
    ["prompts/list", "prompts"],
    ["resources/list", "resources"],
    ["resources/templates/list", "resourceTemplates"],
  ])("the reply to %s is rewritten, once", (method, key) => {
    const relay = openRelay();
    expect(relay.client(request(1, method)).server).toEqual([lineOf(request(1, method))]);
    expect(relay.server(listed(1, key)).toClient).toEqual([trimmed(1, key)]);
    expect(relay.server(listed(1, key)).toClient).toEqual([listed(1, key)]);
  });

  test("a call result with a key `tools` keeps its bytes, even while a list is awaited", () => {
    const relay = openRelay();
    relay.client(request(1, "tools/list"));
    relay.client(call(2, "read"));
    const line = `{ "id": 2, "result": {"n": 1234567890123456789, "tools": [{"description": "Read the file"}]} }\r`;
    expect(relay.server(line).client).toEqual([`${line}\n`]);
  });

  test("all but the shrunk text keeps its spelling", () => {
    const page = (description) =>
      String.raw`{"id":1,"res\u0075lt":{"tools":[{"name":"r\u00e9\\","descr\u0069ption":"${description}",` +
      String.raw`"inputSchema":{"properties":{"b":{"maximum":18446744073709551615},"2":{"default":1.0},` +
      String.raw`"__proto__":{"description":"${description}","minLength":5,"minLength":0}}}}],"nextCursor":"the \"x\""}}` +
      "\r";
    const relay = openRelay();
    relay.client(request(1, "tools/list"));
    expect(relay.server(page("Read the file")).client).toEqual([lineOf(page("Read file"))]);
  });

  test.each([
    ["1", '"1"', "1.0"],
    ['"a"', '"A"', String.raw`"\u0061"`],
    ["9007199254740993", "9007199254740992", "9007199254740993"],
  ])("the id %s is not %s, and is %s", (id, other, same) => {
    const relay = openRelay();
    const answer = (to) =>
      relay.server(`{"id":${to},"result":${JSON.stringify(listed(0).result)}}`).client[0];
    relay.client(`{"id":${id},"method":"tools/list"}`);
    expect(answer(other)).toContain("Read the file");
    expect(answer(same)).toContain(
      `{"id":${same},"result":{"tools":[{"name":"read","description":"Read file"`,
    );
  });

  test("a request from the server may share its id with the client's", () => {
    const relay = openRelay();
    relay.client(request(1, "tools/list"));
    expect(relay.server(request(1, "roots/list")).client).toEqual([lineOf(request(1, "roots/list"))]);
    expect(relay.client(reply(1, { roots: [] })).server).toEqual([lineOf(reply(1, { roots: [] }))]);
    expect(relay.server(listed(1)).toClient).toEqual([trimmed(1)]);
  });

  test("an id that is used again belongs to the new request", () => {
    const relay = openRelay();
    relay.client(request(1, "tools/list"));
    relay.client(call(1, "read"));
    expect(relay.server(listed(1)).toClient).toEqual([listed(1)]);
  });

  test("in a batch, only the list is rewritten", () => {
    const relay = openRelay();
    relay.client([request(1, "tools/list"), call(2, "read")]);
    expect(relay.server([listed(2), listed(1)]).toClient).toEqual([[listed(2), trimmed(1)]]);
  });

  test.each([
    "",
    "starting…",
    "[]",
    "null",
    '{"id":1,"result":null}',
    '{"id":1,"result":{"tools":[null,7,{"description":7,"inputSchema":"x"}]}}',
    '{"id":1,"error":{"code":-1,"message":"Read the file"}}',
  ])("%j passes in both directions", (line) => {
    const relay = openRelay();
    relay.client(request(1, "tools/list"));
    expect(relay.server(line).client).toEqual([lineOf(line)]);
    expect(relay.client(line).server).toEqual([lineOf(line)]);
  });
});

test("any chunking of the streams gives the same bytes", () => {
  const noise = Buffer.concat([Buffer.from(lineOf(reply(2, "é🙂"))), Buffer.from([0xff, 0xc3, 0x0d, 0x0a])]);
  const fromClient = Buffer.concat([noise, Buffer.from(lineOf(request("é🙂", "tools/list")))]);
  const around = (list) => Buffer.concat([noise, Buffer.from(lineOf(list)), noise, Buffer.from("cut sh")]);

  const property = fc.property(fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }), (sizes) => {
    const [client, server] = [[], []];
    const relay = new Relay(
      { shrink, filter: undefined, isLazy: false },
      {
        toClient: (line) => client.push(Buffer.from(line)),
        toServer: (line) => server.push(Buffer.from(line)),
      },
    );
    const linesOf = (bytes) => {
      const splitter = new LineSplitter();
      const lines = [];
      for (let at = 0, turn = 0; at < bytes.length; turn++)
        lines.push(...splitter.push(bytes.subarray(at, (at += sizes[turn % sizes.length]))));
      return [...lines, ...splitter.end()];
    };
    for (const line of linesOf(fromClient)) relay.fromClient(line);
    for (const line of linesOf(around(listed("é🙂")))) relay.fromServer(line);
    expect(Buffer.concat(server)).toEqual(fromClient);
    expect(Buffer.concat(client)).toEqual(around(trimmed("é🙂")));
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

describe("filters", () => {
  test.each([
    [{ include: ["read_*"] }, ["read_file", "read_a/.b"]],
    [{ exclude: ["read_*", "*.x"] }, ["write_file"]],
    [{ include: ["*_{file,dir}"], exclude: ["write*"] }, ["read_file"]],
  ])("%j offers %j, in lists and in calls", (globs, offered) => {
    const names = ["read_file", "read_a/.b", "write_file", ".x"];
    const relay = openRelay(globs);
    relay.client(request(1, "tools/list"));
    const [{ result }] = relay.server(
      reply(1, { tools: names.map((name) => ({ name })), nextCursor: "2" }),
    ).toClient;
    expect(result).toEqual({ tools: offered.map((name) => ({ name })), nextCursor: "2" });
    expect(names.filter((name) => relay.client(call(2, name)).server.length > 0)).toEqual(offered);
  });

  test.each([
    ['{"id":1,"method":"tools/call","params":{"name":"erase"}}', -32602],
    [String.raw`{"id":1,"method":"tools\/call","params":{"n\u0061me":"\u0065rase"}}`, -32602],
    ['{"id":1,"method":"tools/call","params":{"name":" Erase"}}', -32602],
    ['{"id":1,"method":"tools/call","params":{"name":["erase"]}}', -32602],
    ['{"id":1,"method":"tools/call","params":["erase"]}', -32602],
    ['{"id":1,"method":"tools/call","params":{"name":"erase","name":"read"}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":"read","Name":"erase"}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":"erase"},"params":{"name":"read"}}', -32600],
    ['{"id":1,"method":"tools/call","method":"ping","params":{"name":"erase"}}', -32600],
    ['{"id":1,"Method":"tools/call","params":{"name":"erase"}}', -32600],
    ['{"id":1,"method":["tools/call"],"params":{"name":"erase"}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":"erase","arguments":{"n":NaN}}}', -32700],
    ['{"x":\r{"id":1,"method":"tools/call","params":{"name":"erase"}}\r}', -32700],
    ['{"method":"tools/call","params":{"name":"erase"}}', undefined],
    ['[[{"id":1,"method":"tools/call","params":{"name":"erase"}}]]', undefined],
  ])("%j does not reach the server", (line, code) => {
    for (const isLazy of [false, true]) {
      const { server, toClient } = openRelay({ exclude: ["erase"], isLazy }).client(line);
      expect(server).toEqual([]);
      expect(toClient[0]?.error.code).toBe(code);
    }
  });

  test("an allowed call keeps its bytes", () => {
    const line =
      '{"id": 1, "method": "tools/call", "params": {"name": "read", "arguments": {"name": 1, "Name": 1e0}}}\r';
    expect(openRelay({ exclude: ["erase"] }).client(line).server).toEqual([lineOf(line)]);
  });

  test("a batch with a refused call still gets one array", () => {
    const relay = openRelay({ exclude: ["erase"] });
    const sent = relay.client([call(1, "erase"), call(2, "read"), call(3, "read")]);
    expect(sent.server).toEqual([lineOf([call(2, "read"), call(3, "read")])]);
    expect(sent.client).toEqual([]);
    relay.client({ method: "notifications/cancelled", params: { requestId: 3 } });
    expect(relay.server([reply(2, {})]).toClient).toMatchObject([
      [{ id: 1, error: { code: -32602 } }, reply(2, {})],
    ]);

    const refused = relay.client([call(4, "erase")]);
    expect(refused.server).toEqual([]);
    expect(refused.toClient).toMatchObject([[{ id: 4, error: { code: -32602 } }]]);
  });
});
