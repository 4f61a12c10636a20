import { expect, test } from "vitest";
import { CLIENT_KINDS, connectMcp } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";

test.each(CLIENT_KINDS)("the %s client orients, expands and patches", async (client) => {
  const { root, read } = createProject(`
    //- calc.py
    def add(a: int, b: int) -> int:
        return a - b
    //- main.py
    from calc import add
    def main():
        print(add(1, 2))
  `);
  const mcp = await connectMcp(root, { client });
  expect(await mcp.text("graph")).toContain("add(a: int, b: int) -> int");
  expect(await mcp.text("refs", { target: "add" })).toContain("main");

  const rewrite = { target_node: "add", action: "REPLACE_NODE", value: "def add(a, b):\n    return a * b" };
  const blind = await mcp.call("patch", { patches: [rewrite] });
  expect(blind).toMatchObject({ isError: true, text: expect.stringMatching(/^NODE_NOT_GROUNDED/) });
  expect(read("calc.py")).toContain("a - b");

  const expanded = await mcp.call("expand", { targets: ["add"] });
  expect(expanded.text).toContain("def add(a: int, b: int) -> int:\n    return a - b");
  expect(expanded.structuredContent).toBeUndefined();
  const [based_on_content_hash] = /0x[\da-f]+/.exec(expanded.text)!;
  await mcp.text("patch", { patches: [{ ...rewrite, based_on_content_hash }] });
  await mcp.text("patch", { patches: [{ target_node: "add", action: "REPLACE_TEXT", old: "*", new: "+" }] });
  expect(read("calc.py")).toBe("def add(a, b):\n    return a + b\n");
});
