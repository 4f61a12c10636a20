import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { connectMcp } from "../support/mcp.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

const open = (home: string, env = {}) =>
  connectMcp(home, { args: ["--toolset", "shrinker"], env: { HOME: home, USERPROFILE: home, ...env } });

test("artifacts are stored, read, pinned, listed, collected and deleted", async () => {
  const home = scratchFolder();
  const { json, call } = await open(home);
  const content = "line of a log\n".repeat(500);
  const artifactId = sha256(content);
  const facts = { size: 7000, compressed: true, mimeType: "text/plain", chunkCount: 2 };
  const put = await json("artifact.put", { content, tags: ["log"] });
  expect(put).toEqual({ artifactId, contentHash: artifactId, compressedSize: expect.any(Number), ...facts });
  expect(await json("artifact.get", { artifactId })).toEqual({ content });
  expect(await json("artifact.get_chunk", { artifactId, chunkIndex: 1 })).toEqual({
    chunkIndex: 1,
    data: content.slice(5000),
    totalChunks: 2,
  });
  expect(await json("artifact.copy_text", { artifactId })).toEqual({
    artifactId,
    copyText: expect.stringContaining(content),
  });
  expect(await json("artifact.pin", { artifactId })).toEqual({ artifactId, pinned: true });
  expect((await call("artifact.delete", { artifactId })).isError).toBe(true);
  expect(await json("artifact.stats")).toEqual({
    count: 1,
    pinned: 1,
    totalBytes: 7000,
    compressedBytes: put.compressedSize,
    compressionRatio: 99,
    storePath: join(home, ".hermes/cache/code-shrinker-artifacts"),
  });

  const brief = await json("artifact.put", { content: "brief", ttl: 0.001, compress: false });
  const { artifacts } = await json("artifact.list", { tag: "log" });
  expect(artifacts).toEqual([
    {
      artifactId: artifactId.slice(0, 12),
      pinned: true,
      created: expect.any(String),
      tags: ["log"],
      ...facts,
    },
  ]);
  await expect.poll(() => json("artifact.gc")).toEqual({ removed: 1, ids: [brief.artifactId] });
  await json("artifact.pin", { artifactId: artifacts[0].artifactId, pin: false });
  expect(await json("artifact.delete", { artifactId })).toEqual({ deleted: artifactId });
  expect(await call("artifact.get", { artifactId })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^Artifact not found/),
  });
});

test("a store that Code Shrinker left is imported once", async () => {
  const [home, root] = [scratchFolder(), scratchFolder()];
  const [whole, split, lost] = ["kept whole", "kept in chunks", "lost"].map(sha256);
  const packed = deflateSync("kept in chunks");
  const created = "2026-01-01T00:00:00.000Z";
  const artifacts = {
    [lost]: { created },
    [whole]: { created, compressed: false, chunkCount: 1 },
    [split]: { created, compressed: true, chunkCount: 2, pinned: true, tags: ["old"] },
  };
  writeFiles(root, {
    "_metadata.json": JSON.stringify({ artifacts }),
    [`${whole.slice(0, 2)}/${whole}`]: "kept whole",
    [`${split.slice(0, 2)}/${split}.chunk0`]: packed.subarray(0, 5),
    [`${split.slice(0, 2)}/${split}.chunk1`]: packed.subarray(5),
  });
  const first = await open(home, { CODE_SHRINKER_ARTIFACT_ROOT: root });
  expect(await first.json("artifact.get", { artifactId: split })).toEqual({ content: "kept in chunks" });
  await first.json("artifact.delete", { artifactId: whole });
  const second = await open(home, { CODE_SHRINKER_ARTIFACT_ROOT: root });
  expect((await second.json("artifact.list")).artifacts).toMatchObject([{ pinned: true, tags: ["old"] }]);
});
