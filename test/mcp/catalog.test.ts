import { expect, test } from "vitest";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { connectMcp } from "../support/mcp.ts";
import { scratchFolder } from "../support/project.ts";
import { schemaBreakers } from "../support/schemas.ts";

test.each([[[]], [["--allow-run"]]])(
  "with flags %j, the catalog is small and fit for every client",
  async (args) => {
    const mcp = await connectMcp(scratchFolder(), { args });
    const tools = await mcp.tools();
    const instructions = mcp.client.getInstructions()!;
    const count = await loadTokenCounter();
    expect(count(JSON.stringify(tools)) + count(instructions)).toBeLessThan(1500);
    // Claude Code cuts each of these at 2 KB.
    for (const text of [instructions, ...tools.map(({ description }) => description!)]) {
      expect(Buffer.byteLength(text)).toBeLessThan(2000);
    }
    for (const { name, inputSchema, outputSchema } of tools) {
      expect(name).toMatch(/^[a-z]+$/);
      expect(outputSchema).toBeUndefined();
      expect(schemaBreakers(inputSchema), name).toEqual([]);
    }
  },
);

test.each([
  [{ type: "object", anyOf: [] }, "anyOf"],
  [{ type: "object", properties: { a: { type: "array" } } }, "a: array without items"],
  [{ type: "object", properties: { a: { type: "array", items: {} } } }, "a[]: no single type"],
  [{ type: "object", properties: { a: { type: "string", const: "x" } } }, "a: const"],
  [{ type: "object", required: ["a"] }, "requires absent a"],
])("the breaker in %j is found", (schema, breaker) => {
  expect(schemaBreakers(schema)).toEqual([expect.stringContaining(breaker)]);
});
