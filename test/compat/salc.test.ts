import { expect, test } from "vitest";
import { connectMcp } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";

const FILES = `
  //- orders.py
  class OrderProcessor:
      def process_payment(self, order_id: str, amount: float) -> bool:
          """Charges the order."""
          if amount <= 0:
              return False
          return charge(order_id)

  def charge(order_id):
      return bool(order_id)

  # @ai:freeze Critical legal compliance requirement.
  class Ledger:
      def post(self):
          return 1

  # @ai:restrict Contains credential handling logic.
  def check_password(password, stored_hash):
      return password == stored_hash
`;

async function open(more = {}) {
  const project = createProject(FILES);
  project.write(more);
  const server = await connectMcp(project.root, { args: ["--toolset", "salc"] });
  const error = async (name: string, input: object) => {
    const result = await server.call(name, input);
    expect(result.isError, result.text).toBe(true);
    return JSON.parse(result.text).error;
  };
  const hashOf = async (target: string) =>
    /0x[\da-f]+/.exec(await server.text("salc_expand_node_hash", { node_hashes: [target] }))?.[0];
  return { project, ...server, error, hashOf };
}

const returnType = (target_node: string, based_on_content_hash?: string) => ({
  target_node,
  based_on_content_hash,
  action: "UPDATE_FIELD",
  field: "return_type",
  value: "int",
});

test("orient, expand, patch one field, and ask what changed", async () => {
  const { project, text } = await open();
  const graph = await text("salc_get_project_graph", { level: 2 });
  expect(graph.replace(/0x[\da-f]+/g, "0x").replace(/: \d+/, ": N")).toBe(
    [
      "GRAPH_VERSION: N",
      "STRUCTURED_AST_SCHEMA:",
      "  FILE orders.py",
      "    CLASS OrderProcessor: [#BODY:0x]",
      "      METHOD process_payment(self, order_id: str, amount: float) -> bool [#DOC:0x]",
      "        [#BODY:0x]",
      "    FUNCTION charge content_hash=0x [#NODE:0x]",
      "def charge(order_id):",
      "    return bool(order_id)",
      "    CLASS Ledger: [FROZEN] [#BODY:0x]",
      "      METHOD post [FROZEN] content_hash=0x [#NODE:0x]",
      "    def post(self):",
      "        return 1",
      "    FUNCTION check_password(password, stored_hash) [RESTRICTED] [#NODE:0x]",
    ].join("\n"),
  );
  const [, doc, body] = /(#DOC:\w+)\]\s+\[(#BODY:\w+)/.exec(graph) ?? [];
  expect(await text("salc_expand_node_hash", { node_hashes: [doc] })).toBe(
    'orders.py#OrderProcessor.process_payment\n"""Charges the order."""',
  );
  const source = await text("salc_expand_node_hash", { node_hashes: [body] });
  expect(source).toContain("return charge(order_id)");
  expect(await text("salc_expand_node_hash", { node_hash: body.replace("#BODY:", "") })).toBe(source);

  await text("salc_apply_ast_patch", returnType(body, /0x[\da-f]+/.exec(source)?.[0]));
  expect(project.read("orders.py")).toContain("amount: float) -> int:");
  const changes = await text("salc_get_project_graph", { since_graph_version: /\d+/.exec(graph)?.[0] });
  expect(changes).toContain("~ METHOD process_payment(self, order_id: str, amount: float) -> int");
  expect(changes).not.toContain("charge");
});

test("an inlined body is grounded; the graph takes levels, dependencies and a budget", async () => {
  const { project, text } = await open();
  const [, hash, id] =
    /charge content_hash=(\w+) \[#NODE:(\w+)/.exec(await text("salc_get_project_graph")) ?? [];
  await text("salc_apply_ast_patch", { patch: returnType(id, hash) });
  expect(project.read("orders.py")).toContain("def charge(order_id) -> int:");

  expect(await text("salc_get_project_graph", { level: 0 })).toMatch(/SCHEMA:\n {2}FILE orders.py$/);
  const around = { include_dependencies: true, target_node_hash: `#BODY:${id}`, level: 3 };
  expect(await text("salc_get_project_graph", around)).toMatch(
    /process_payment.*DEPENDS_ON orders.py#charge — Charges/,
  );
  expect(await text("salc_get_project_graph", { budget: 90 })).toContain("Left out: ");
});

test("a rejection is structured, and one for a stale hash holds what a retry needs", async () => {
  const { project, text, error, hashOf } = await open();
  const hash = await hashOf("charge");
  project.write({ "orders.py": project.read("orders.py").replace("bool(order_id)", "len(order_id)") });
  const stale = await error("salc_apply_ast_patch", returnType("charge", hash));
  expect(stale).toMatchObject({
    code: "NODE_NOT_GROUNDED",
    source: expect.stringContaining("len(order_id)"),
  });
  await text("salc_apply_ast_patch", returnType("charge", stale.content_hash));

  const frozen = returnType("Ledger.post", await hashOf("Ledger.post"));
  expect((await error("salc_apply_ast_patch", frozen)).code).toBe("FROZEN_NODE_REJECTED");
  expect((await error("salc_expand_node_hash", { hashes: ["check_password"] })).code).toBe(
    "ACCESS_RESTRICTED",
  );
  expect((await error("salc_expand_and_patch", returnType("check_password"))).code).toBe("ACCESS_RESTRICTED");
  expect((await error("salc_expand_node_hash", {})).code).toBe("INVALID_INPUT");
});

test("a batch is all or nothing, and .salc/config.json sets the limits", async () => {
  const config = { foldThresholdLines: 0, maxBatchSize: 2, maxPatchesPerSession: 3 };
  const { project, text, error, hashOf } = await open({ ".salc/config.json": JSON.stringify(config) });
  expect(await text("salc_get_project_graph")).not.toContain("return");
  const [charge, pay, post] = await Promise.all(
    ["charge", "process_payment", "post"].map(async (name) => returnType(name, await hashOf(name))),
  );
  const before = project.read("orders.py");
  const batch = "salc_apply_ast_patch_batch";
  expect((await error(batch, { patches: [charge, post] })).code).toBe("FROZEN_NODE_REJECTED");
  expect((await error(batch, { patches: [charge, pay, post] })).code).toBe("BATCH_TOO_LARGE");
  expect(project.read("orders.py")).toBe(before);
  await text(batch, { patches: [charge, pay] });
  expect(project.read("orders.py").match(/-> int/g)).toHaveLength(2);

  expect(await text("salc_expand_and_patch", { ...returnType("charge"), value: "str" })).toContain(
    "bool(order_id)",
  );
  expect(project.read("orders.py")).toContain("def charge(order_id) -> str:");
  expect((await error("salc_expand_and_patch", returnType("charge"))).code).toBe(
    "SESSION_PATCH_LIMIT_EXCEEDED",
  );
});

test("what the CLI expanded, the server may patch", async () => {
  const { project, text } = await open();
  const [node] = JSON.parse(project.cli("expand", "process_payment", "--json").stdout).nodes;
  expect(await text("salc_apply_ast_patch", returnType(node.id, node.content_hash))).toMatch(/^applied/);
});
