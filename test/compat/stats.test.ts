import { expect, test } from "vitest";
import { connectMcp } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";
import { openShrinker } from "./support.ts";

const size = (text: string) => Buffer.byteLength(text);

test("each call of the shrinker toolset counts once, with the reply that was sent", async () => {
  const { project, client, text, json, failure, create, repository_id, at } = await openShrinker();
  const before = project.read("src/calc.js");
  const input = { repository_id, filePath: at("src/calc.js"), symbol: "add" };
  const source = await text("symbol_source", input);
  const missing = await failure("symbol.source", { ...input, symbol: "absent" });
  const { contextId } = await create({ target: "add" });
  const edits = [{ operation: "insert_before", startLine: 1, code: "// First." }];
  const { patchId } = await json("patch.propose", { contextId, edits });
  await text("patch.validate", { patchId });
  await text("patch.apply", { patchId });
  await text("artifact.stats");
  await client.close();

  expect((await project.pleat.stats()).session?.each_call).toMatchObject([
    { operation: "project.scan", baseline_bytes: 0 },
    {
      operation: "symbol.source",
      failed: false,
      request_bytes: size(JSON.stringify(input)),
      reply_bytes: size(source),
      baseline_of: "sent",
      baseline_bytes: size(before),
    },
    { operation: "symbol.source", failed: true, reply_bytes: size(missing), baseline_bytes: 0 },
    { operation: "context.create" },
    { operation: "patch.propose", baseline_bytes: 0 },
    { operation: "patch.validate", baseline_bytes: 0 },
    { operation: "patch.apply", baseline_of: "written", baseline_bytes: size(project.read("src/calc.js")) },
    { operation: "artifact.stats" },
  ]);
}, 60_000);

test("so does each call of the honest toolset", async () => {
  const code = "def main():\n    return 1\n";
  const { root, pleat } = createProject({ "a.py": code, "b.py": "x = 1\n" });
  const { client, text } = await connectMcp(root, { args: ["--toolset", "honest"] });
  await text("index_project", { root_path: root });
  const found = await text("search_code", { pattern: "main" });
  const refused = await text("search_code", { pattern: "(" });
  await client.close();

  expect((await pleat.stats()).session?.each_call).toMatchObject([
    { operation: "index_project" },
    { operation: "search_code", failed: false, reply_bytes: size(found), baseline_bytes: size(code) },
    { operation: "search_code", failed: true, reply_bytes: size(refused) },
  ]);
}, 60_000);
