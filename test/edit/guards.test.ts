import { chmodSync, linkSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectMcp } from "../support/mcp.ts";
import { createProject, failureOf, scratchFolder, writeFiles } from "../support/project.ts";
import { type Given, apply, change, field, refusal, text } from "./support.ts";

const onPosix = test.skipIf(process.platform === "win32");
const send = (project: ReturnType<typeof createProject>, ...patches: Given[]) =>
  project.pleat.patch({ patches: patches as never[] });

const FROZEN =
  "def helper():\n    pass\n\n\nclass A:\n    x = 1\n\n    # @ai:freeze\n    def m(self):\n        return helper()\n\n    y = 2\n";

test.each([
  ["the node", change("REPLACE_BODY", "m", "pass")],
  ["a field", field("m", "return_type", "int")],
  ["the directive, by text", text("a.py", "    # @ai:freeze\n", "")],
  ["the directive, by line", change("DELETE_NODE", "a.py:8-8")],
  ["the directive, by quoting it", text("a.py", "# @ai", "# `@ai")],
  ["the class", change("REPLACE_NODE", "A", "class A:\n    pass")],
  ["the file", change("REPLACE_NODE", "a.py", FROZEN.replace("    # @ai:freeze\n", ""))],
  ["the file, by deleting it", change("DELETE_FILE", "a.py")],
  ["a rename of what it calls", change("RENAME", "helper", "aid")],
  ["a line after its last", change("INSERT_BEFORE", "a.py:11-11", "        evil()")],
  ["a decorator above its directive", change("INSERT_AFTER", "a.py:7-7", "    @evil")],
  ["a function after its directive", change("INSERT_AFTER", "a.py:8-8", "    def decoy(self): pass")],
  ["a string around it", text("a.py", "x = 1", 'x = """'), text("a.py", "y = 2", '"""')],
  [
    "a copy of it in a string",
    change("REPLACE_NODE", "a.py", `'''\n${FROZEN}'''\nclass A:\n    def m(self): pass\n`),
  ],
])("frozen code cannot be changed through %s", async (_, ...patches) => {
  expect((await refusal({ "a.py": FROZEN }, ...(patches as Given[]))).code).toBe("FROZEN_NODE_REJECTED");
});

test("a comment around frozen code, and any edit of a frozen file, are refused", async () => {
  const files = {
    "a.ts": "let a;\n// @ai:read-only\nfunction f() {}\nlet b;\n",
    "b.yml": "# @ai:freeze\na: 1\n",
  };
  expect((await refusal(files, text("a.ts", "let a;", "/*"), text("a.ts", "let b;", "*/"))).code).toBe(
    "FROZEN_NODE_REJECTED",
  );
  expect((await refusal(files, change("INSERT_AFTER", "b.yml", "b: 2"))).code).toBe("FROZEN_NODE_REJECTED");
});

test("the code around frozen code can change, and new code goes above its directive", async () => {
  const project = createProject({ "a.py": FROZEN });
  await apply(project, change("REPLACE_NODE", "a.py", FROZEN.replace("x = 1", "x = 5")));
  await apply(
    project,
    change("INSERT_BEFORE", "m", "def k(self): pass"),
    change("INSERT_AFTER", "m", "z = 3"),
  );
  expect(project.read("a.py")).toContain(
    "    def k(self): pass\n\n    # @ai:freeze\n    def m(self):\n        return helper()\n\n    z = 3\n",
  );
});

const secretFile = (secret: string) =>
  `class A:\n    x = 1\n    # @ai:secret\n    def key(self):\n        return "${secret}"\n    y = 2\n`;

test("a right guess at restricted text gets the same answer as a wrong one", async () => {
  const answers = [];
  for (const secret of ["hunter2", "swordfi"]) {
    const project = createProject({ "a.py": secretFile(secret) });
    const guesses = [
      text("a.py", "hunter2", "x"),
      text("a.py", 'return  "hunter2"', "x"),
      text("a.py", "\u2588\u2588", "x"),
      text("key", "hunter2", "x"),
      { ...change("REPLACE_NODE", "key", "def key(): pass"), based_on_content_hash: "0x0" },
      change("REPLACE_NODE", "a.py", secretFile("hunter2")),
      change("REPLACE_NODE", "A", secretFile("hunter2")),
      change("DELETE_FILE", "a.py"),
    ];
    const errors = [];
    for (const guess of guesses) errors.push(await failureOf(send(project, guess)));
    expect(errors.map(({ code }) => code)).toEqual([
      ...Array(3).fill("TEXT_NOT_FOUND"),
      ...Array(5).fill("ACCESS_RESTRICTED"),
    ]);
    const patches = [text("a.py", "x = 1", 'x = 1\n    def f(self):\n        return "hunter2"')] as never[];
    answers.push([errors, { ...(await project.pleat.patch({ patches, dry_run: true })), id: "", nodes: [] }]);
  }
  expect(answers[0]).toEqual(answers[1]);
});

test("restricted text is in no reply, proposal or database, and survives an edit beside it", async () => {
  const project = createProject({
    "a.py": secretFile("CANARY1"),
    "b.py": 'def f():\n    return "CANARY2"\n',
  });
  const dry = (patch: Given) => project.pleat.text.patch({ patches: [patch as never], dry_run: true });
  const replies = [
    await dry(text("a.py", "y = 2", "y = 3")),
    await dry(text("b.py", "def f", "# @ai:secret\ndef f")),
    await dry(change("CREATE_FILE", "c.py", '# @ai:secret\ndef g():\n    return "CANARY3"\n')),
    (await failureOf(send(project, field("A", "bases", "B")))).message,
    (await failureOf(send(project, text("a.py", "x = 1", "x = (")))).message,
    JSON.stringify(await apply(project, text("a.py", "y = 2", "y = 3"), field("A", "bases", "B"))),
  ];
  expect(replies[0]).toContain("[restricted]\n-    y = 2\n+    y = 3");
  expect(replies.join()).not.toContain("CANARY");
  expect(project.read("a.py")).toBe(secretFile("CANARY1").replace("y = 2", "y = 3").replace("A:", "A(B):"));
  const state = join(project.root, ".pleat");
  for (const name of readdirSync(state).filter((each) => each.startsWith("state.db")))
    expect(readFileSync(join(state, name), "latin1")).not.toContain("CANARY");
});

test("restricted code cannot be exposed by wrapping it", async () => {
  const patches = [text("a.py", "x = 1", "x = '''"), text("a.py", "y = 2", "'''")];
  expect((await refusal({ "a.py": secretFile("s") }, ...patches)).code).toBe("ACCESS_RESTRICTED");
});

test("an ungrounded patch gets the source and hash, and one retry works", async () => {
  const project = createProject({ "a.py": "def f():\n    return 1\n\ndef g():\n    return 2\n" });
  const patches = [change("REPLACE_BODY", "f", "return 3"), change("DELETE_NODE", "g")];
  const error = await failureOf(send(project, ...patches));
  expect(error).toMatchObject({ code: "NODE_NOT_GROUNDED", source: "def f():\n    return 1" });
  const hashes = error.message.match(/0x[\da-f]{10}/g) ?? [];
  expect(hashes[0]).toBe(error.content_hash);
  expect(error.message).toContain("def g():\n    return 2");
  const first = await send(
    project,
    ...patches.map((patch, index) => ({ ...patch, based_on_content_hash: hashes[index] })),
  );
  await send(project, {
    ...change("REPLACE_BODY", "f", "return 4"),
    based_on_content_hash: first.content_hash,
  });
  expect(project.read("a.py")).toBe("def f():\n    return 4\n");
  const stale = await failureOf(send(project, { ...patches[0]!, based_on_content_hash: hashes[0] }));
  expect(stale).toMatchObject({ code: "NODE_NOT_GROUNDED", source: "def f():\n    return 4" });
});

test("a node that was shown folded can be added to, but not overwritten", async () => {
  const project = createProject({
    "a.py": `def f():\n${Array.from({ length: 40 }, (_, n) => `    x${n} = 1\n`).join("")}`,
  });
  const [node] = (await project.pleat.expand({ targets: ["f"], around: "x3 " })).nodes;
  const { content_hash } = await send(project, {
    ...change("INSERT_INTO", "f", "y = 2"),
    based_on_content_hash: node?.content_hash,
  });
  const error = await failureOf(
    send(project, { ...change("DELETE_NODE", "f"), based_on_content_hash: content_hash }),
  );
  expect(error.message).toContain("has not been shown whole");
});

test.each([
  ["OVERLAPPING_EDITS", text("f", "return 1", "return 2"), change("REPLACE_BODY", "f", "pass")],
  ["OVERLAPPING_EDITS", change("CREATE_FILE", "n.py", ""), change("CREATE_FILE", "N.py", "")],
  ["OVERLAPPING_EDITS", change("DELETE_FILE", "a.py"), text("f", "1", "2")],
  ["TEXT_NOT_FOUND", text("f", "return 1", "return 2"), text("f", "nothing", "x")],
  ["TEXT_NOT_UNIQUE", text("f", "r", "x")],
  ["BATCH_TOO_LARGE", ...["a", "b", "c"].map((name) => change("CREATE_FILE", name, ""))],
  ["INVALID_INPUT", change("REPLACE_NODE", "f")],
  ["INVALID_INPUT", change("ADD_IMPORT", "a.py", "x = 1")],
  ["INVALID_INPUT", field("f", "name", "class")],
  ["UNSUPPORTED", field("f", "bases", "B")],
  ["FILE_EXISTS", change("CREATE_FILE", "ignored.txt", "")],
  ["FILE_EXISTS", change("CREATE_FILE", "a.py/b.py", "")],
  ["TARGET_NOT_FOUND", text("ignored.txt", "a", "b")],
  ["ACCESS_RESTRICTED", change("CREATE_FILE", ".env.local", "")],
  ["PATH_OUTSIDE_REPOSITORY", change("CREATE_FILE", "../out.py", "")],
  ["PROTECTED_PATH", text(".pleat/config.json", "2", "9")],
  ["PROTECTED_PATH", text(".mcp.json", "{}", "[]")],
  ...[".git/hooks/x", ".GIT/config", "sub/../.Claude/settings.json", ".cursor/mcp.json", ".salc./a"].map(
    (path) => ["PROTECTED_PATH", change("CREATE_FILE", path, "")],
  ),
] as [string, ...Given[]][])("%s for %j", async (code, ...patches) => {
  const files = {
    "a.py": "def f():\n    return 1\n",
    ".gitignore": "ignored.txt\n",
    "ignored.txt": "a",
    ".mcp.json": "{}",
    ".pleat/config.json": '{"maxBatchSize": 2}',
  };
  expect((await refusal(files, ...patches)).code).toBe(code);
});

onPosix("symlinks lead no write outside the project or into protected files", async () => {
  const outside = scratchFolder();
  writeFiles(outside, { "o.txt": "a" });
  const project = createProject({ "real.txt": "a", "settings/s.json": "a" });
  for (const [target, path] of [
    [outside, "out"],
    ["real.txt", "link.txt"],
    ["settings", ".claude"],
  ])
    symlinkSync(target!, join(project.root, path!));
  expect((await refusal(project, text("out/o.txt", "a", "b"))).code).toBe("PATH_OUTSIDE_REPOSITORY");
  expect((await refusal(project, change("CREATE_FILE", "out/n.txt", ""))).code).toBe(
    "PATH_OUTSIDE_REPOSITORY",
  );
  expect((await refusal(project, text("settings/s.json", "a", "b"))).code).toBe("PROTECTED_PATH");
  expect((await refusal(project, change("DELETE_FILE", "link.txt"))).code).toBe("UNSUPPORTED");
  await apply(project, text("link.txt", "a", "b"));
  expect([project.read("real.txt"), project.read("link.txt"), readdirSync(outside)]).toEqual([
    "b",
    "b",
    ["o.txt"],
  ]);
});

onPosix(
  "a hard link elsewhere keeps its text, a read-only file is refused, and backups are private",
  async () => {
    const project = createProject({ "a.txt": "a", "r.txt": "a" });
    const twin = join(scratchFolder(), "twin");
    linkSync(join(project.root, "a.txt"), twin);
    chmodSync(join(project.root, "r.txt"), 0o444);
    expect((await refusal(project, text("r.txt", "a", "b"))).message).toContain("read-only");
    const { notes, files } = await apply(project, text("a.txt", "a", "b"));
    expect([readFileSync(twin, "utf8"), notes]).toEqual(["a", [expect.stringContaining("hard links")]]);
    expect(readFileSync(files[0]!.backup_path!, "utf8")).toBe("a");
    expect(
      [files[0]!.backup_path!, join(project.root, ".pleat/journal")].map(
        (path) => statSync(path).mode & 0o077,
      ),
    ).toEqual([0, 0]);
  },
);

test("a server limits its patches and runs no code, and the library is not limited", async () => {
  const project = createProject({ "a.txt": "a", ".pleat/config.json": '{"maxPatchesPerSession": 1}' });
  const { call } = await connectMcp(project.root);
  expect((await call("patch", { patches: [text("a.txt", "a", "b")], validate: true })).text).toContain(
    "--allow-run",
  );
  expect((await call("patch", { patches: [text("a.txt", "a", "b")] })).text).toMatch(
    /^applied \w+\na\.txt:1 0x\w+$/,
  );
  expect((await call("patch", { patches: [text("a.txt", "b", "c")] })).text).toMatch(
    /^SESSION_PATCH_LIMIT_EXCEEDED/,
  );
  await apply(project, text("a.txt", "b", "c"));
  await apply(project, text("a.txt", "c", "d"));
  expect(project.read("a.txt")).toBe("d");
});
