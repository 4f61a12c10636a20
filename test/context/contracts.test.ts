import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

/** Each symbol's effects, with a question mark after those that are guesses. */
async function effectsIn(path: string, files: string) {
  const { contracts } = await createProject(files).pleat.contracts({ target: path });
  return Object.fromEntries(
    contracts
      .filter(({ kind }) => kind === "function" || kind === "method")
      .map(({ name, effects }) => [
        name,
        effects.map(({ kind, confidence }) => (confidence < 0.75 ? `${kind}?` : kind)).join(" "),
      ]),
  );
}

test("Python's effects", async () => {
  const files = `
    //- a.py
    import os, threading
    from pathlib import Path
    from subprocess import run as launch
    import requests

    lock = threading.Lock()
    def wipe(path): os.remove(path)
    def store(text): Path("a").write_text(text)
    def build(): launch(["make"])
    def send(body): requests.post("u", body)
    def insert(cursor): cursor.execute("insert")
    def guarded():
        with lock: pass
    def indirect(): wipe("a")
    def run(): return "os.remove(path)"
    def lookalike(requests): run(); requests.get("key")
  `;
  expect(await effectsIn("a.py", files)).toEqual({
    wipe: "filesystem-write",
    store: "filesystem-write",
    build: "process-spawn",
    send: "network-write",
    insert: "database-write?",
    guarded: "locking?",
    indirect: "filesystem-write",
    run: "",
    lookalike: "",
  });
});

test("TypeScript's effects", async () => {
  const files = `
    //- a.ts
    import fs from "node:fs";
    import { writeFile } from "fs/promises";
    import * as children from "child_process";
    export function load() { return fs.readFileSync("a"); }
    export async function save() { await writeFile("a", ""); }
    export function build() { children.execSync("make"); }
    export function get() { return fetch("u"); }
    export function lookalike(fetch: () => void) { fetch(); /a/.exec("a"); }
  `;
  expect(await effectsIn("a.ts", files)).toEqual({
    load: "filesystem-read",
    save: "filesystem-write",
    build: "process-spawn",
    get: "network-read",
    lookalike: "",
  });
});

test("Go's effects", async () => {
  const files = `
    //- a.go
    package a

    import (
    	"database/sql"
    	"os/exec"
    	"sync"
    )

    type Store struct {
    	mu sync.Mutex
    	db *sql.DB
    }

    func (s *Store) Save() { s.mu.Lock(); s.db.Exec("insert") }
    func Build() { exec.Command("make") }
  `;
  expect(await effectsIn("a.go", files)).toEqual({
    "Store.Save": "database-write locking",
    Build: "process-spawn",
  });
});

const LOADER = `
  //- loader.py
  import os

  def _check(name):
      raise KeyError(name)

  async def load(name):
      """Reads one plug-in."""
      _check(name)
      if not os.path.exists(name):
          raise FileNotFoundError(name)
      return name

  def evaluate(code):
      return eval(code)
`;

test("a contract says how sure it is", async () => {
  const { contracts, imports } = await createProject(LOADER).pleat.contracts({ target: "loader.py" });
  expect(imports).toEqual(["os"]);
  expect(contracts).toMatchObject([
    { name: "_check", visibility: "private", async: false },
    {
      signature: "async def load(name)",
      doc: "Reads one plug-in.",
      visibility: "public",
      async: true,
      effects: [{ kind: "filesystem-read", via: "os.path.exists", confidence: 0.95 }],
      throws: [
        { name: "FileNotFoundError", confidence: 0.95 },
        { name: "KeyError", via: "_check" },
      ],
      calls: [{ target: "loader.py#_check", confidence: 0.95 }],
      risk: "low",
    },
    { name: "evaluate", risk: "medium", needs_source: "low confidence" },
  ]);
});

test("contracts are the map's level 4", async () => {
  const { pleat } = createProject(LOADER);
  const claims = "{filesystem-read; throws FileNotFoundError, KeyError?; calls _check}";
  expect(await pleat.text.graph({ level: 4 })).toContain(claims);
  expect(await pleat.text.graph({ level: 3 })).not.toContain("filesystem-read");
});
