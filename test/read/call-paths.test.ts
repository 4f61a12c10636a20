import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

async function pathsIn(files: string, target: string, to: string) {
  const { paths } = await createProject(files).pleat.refs({ target, to });
  return paths!.map((path) => path.map(({ name, certain }) => (certain ? name : `?${name}`)).join(" "));
}

test("all shortest paths are given, and no longer one", async () => {
  const project = createProject(`
    //- a.py
    from b import end
    def start():
        far()
        left()
        right()
    def far(): left()
    def left(): end()
    def right(): end(); start()
    //- b.py
    def end(): pass
  `);
  expect(await project.pleat.text.refs({ target: "start", to: "end" })).toBe(
    "2 shortest paths, of 2 steps; each line number is that of the next call\n" +
      "start a.py:4\n -> left a.py:7\n -> end b.py:1\nstart a.py:5\n -> right a.py:8\n -> end b.py:1",
  );
  const { paths } = await project.pleat.refs({ target: "start", to: "start" });
  expect(paths).toMatchObject([
    [{ name: "start", path: "a.py", line: 2 }, { name: "right" }, { name: "start" }],
  ]);
  expect(await project.pleat.text.refs({ target: "far", to: "end", format: "mermaid" })).toContain(
    "n0 --> n1\n  n1 --> n2",
  );
  expect(project.cli("refs", "end", "--to", "start")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("No path found"),
  });
});

test("a path may end at a library's call, as it is written", async () => {
  const files = `
    //- a.py
    def start(session): save(session)
    def save(session):
        session.commit()
    def other(db_session): db_session.commit()
  `;
  expect(await pathsIn(files, "start", "session.commit")).toEqual(["start save session.commit"]);
  expect(await pathsIn(files, "other", "commit")).toEqual(["other commit"]);
  expect(await pathsIn(files, "other", "session.commit")).toEqual([]);
  await expect(pathsIn(files, "start", "session.flush")).rejects.toThrow("Nothing is named");
});

const STORES = `
  //- a.ts
  interface Store { save(): void }
  class Disk implements Store { constructor() { open(); } save() { write(); } }
  function open() {}
  function write() {}
  function viaInterface(store: Store) { store.save(); }
  function viaName(store: any) { store.save(); }
  function viaCallback() { setTimeout(write); }
  function create() { return new Disk(); }
  function both(store: any) { store.save(); helper(); }
  function helper() { new Disk().save(); }
  function Form(useMutation: any) {
    const mutation = useMutation({
      run: () => write(),
    });
    const onSubmit = () => mutation.mutate();
    const onCancel = () => open();
    return [onSubmit, onCancel];
  }
`;

test.each([
  ["viaInterface", "write", ["viaInterface ?Disk.save write"]],
  ["viaName", "write", ["viaName ?Disk.save write"]],
  ["viaCallback", "write", ["viaCallback ?write"]],
  ["create", "open", ["create Disk.constructor open"]],
  ["create", "write", []],
  ["both", "write", ["both helper Disk.save write"]],
  ["Disk", "write", ["Disk.save write"]],
  ["onSubmit", "write", ["Form.onSubmit ?write"]],
  ["onCancel", "write", []],
])("from %s to %s", async (from, to, expected) => {
  expect(await pathsIn(STORES, from, to)).toEqual(expected);
});

test("no path says what could not be followed", async () => {
  const classes = Array.from({ length: 6 }, (_, n) => `class C${n}:\n    def get(self): end()\n`).join("");
  const { pleat } = createProject({
    "a.py": `def start(x):\n    x.get()\n    locked()\n# @ai:restrict\ndef locked(): end()\ndef end(): pass\n${classes}`,
    "page.erb": "<%= end %>\n",
  });
  const text = await pleat.text.refs({ target: "start", to: "end" });
  expect(text).toMatch(
    /^No path found[^]*common: get a.py:2[^]*restricted: a.py#locked[^]*not parsed: page.erb:1/,
  );
});

test("a path leads from a page through its request to the server, whose routes are entry points", async () => {
  const { pleat } = createProject(`
    //- web/page.ts
    export function onClick() { return fetch("/items/1", { method: "POST" }); }
    //- api/main.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.post("/items/{id}")
    def create(id): return insert(id)
    def insert(id): pass
  `);
  expect(await pleat.text.refs({ target: "onClick", to: "insert" })).toContain(
    "onClick web/page.ts:1\n -> create api/main.py:4 (possible: an HTTP request)\n -> insert api/main.py:5",
  );
  expect(await pleat.text.graph({ overview: true })).toContain("routes POST /items/{id}: api/main.py");
});
