// Records a release for the tests beside this file: tsx test/release/record.ts COMMIT PATH/TO/ITS/dist
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { SAMPLE, sampleProject, surfaceOf } from "./surface.ts";

const [commit, given] = process.argv.slice(2);
const dist = resolve(given);
const scratch = mkdtempSync(join(tmpdir(), "pleat-release-"));
const save = (name: string, data: object) => {
  mkdirSync(join(import.meta.dirname, commit), { recursive: true });
  writeFileSync(join(import.meta.dirname, commit, name), `${JSON.stringify(data, null, 2)}\n`);
};
save("interface.json", await surfaceOf(dist, join(scratch, "interface")));
save("state.json", stateAfterUse(join(scratch, "state")));
rmSync(scratch, { recursive: true });

function stateAfterUse(root: string) {
  const { json } = sampleProject(root, dist);
  const config = {
    version: 1,
    languages: [
      "python",
      "typescript",
      "tsx",
      "javascript",
      "go",
      "rust",
      "java",
      "csharp",
      "c",
      "cpp",
      "ruby",
      "php",
    ],
    ignorePatterns: ["broken.py"],
    restrictPatterns: ["wrong.py"],
    foldThresholdLines: 2,
    maxBatchSize: 2,
    maxPatchesPerSession: 9,
    requiredChecks: ["parse"],
    rejectFindings: true,
  };
  mkdirSync(join(root, ".pleat"));
  writeFileSync(join(root, ".pleat/config.json"), JSON.stringify(config));
  const edit = (target_node: string, old: string, text: string) => ({ target_node, old, new: text });
  const patches = [edit("RATE", "2", "3"), edit("test_total", "tax(1)", "3")];
  const replies = {
    change: json("patch", JSON.stringify(patches)).id,
    proposal: json("patch", "--dry-run", JSON.stringify(edit("tax", "n * RATE", "RATE * n"))).id,
    node: json("expand", "guess").nodes[0],
    packet: json("context", "the tax is wrong").packet,
    artifacts: [
      json("artifact", "put", "--content", "a long log\n".repeat(200), "--tag", "log", "--pin"),
      json("artifact", "put", "--content", "plain", "--uncompressed"),
    ],
    usage: json("stats").all_time.sent,
  };
  const stored = readdirSync(join(root, ".pleat"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^(?:index|libraries|origin)|\.lock|-(?:wal|shm)$/.test(entry.name))
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
  const fingerprint = JSON.parse(
    readFileSync(join(root, ".pleat/journal", replies.change, "change.json"), "utf8"),
  ).fingerprint;
  const portable = (text: string) => text.replaceAll(fingerprint, "FINGERPRINT");
  const dump = "import sqlite3, sys; print('\\0'.join(sqlite3.connect(sys.argv[1]).iterdump()), end='')";
  const databases = stored.filter((path) => path.endsWith(".db"));
  const others = [...Object.keys(SAMPLE), ...stored.filter((path) => !databases.includes(path))];
  return {
    time: Date.now(),
    replies,
    /** One character for each byte. */
    files: Object.fromEntries(
      others.map((path) => [path, portable(readFileSync(join(root, path), "latin1"))]),
    ),
    databases: Object.fromEntries(
      databases.map((path) => [
        path,
        portable(execFileSync("python3", ["-c", dump, join(root, path)], { encoding: "utf8" })).split("\0"),
      ]),
    ),
  };
}
