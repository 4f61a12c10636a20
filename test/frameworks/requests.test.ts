import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const SHOP = `
  //- api/main.py
  from fastapi import APIRouter, FastAPI
  r = APIRouter(prefix="/items")
  def store(): return 1
  @r.post("/")
  def create(): return store()
  @r.get("/{id}")
  def show(id): ...
  @r.get("/mine")
  def mine(): ...
  app = FastAPI()
  app.include_router(r, prefix="/api")
  //- tests/test_items.py
  def test_create(client):
      client.post("/api/items/", json={})
  def test_other(client):
      client.post("/api/orders/")
  //- web/items.ts
  export async function add() { const reply = await fetch("/api/items/", { method: "POST" }); return reply; }
  export const load = (id: string) => fetch(\`/api/items/\${id}?full=1\`);
  export const own = () => api.get("/items/mine");
  export const generated = () => request(config, { method: "GET", url: "/api/items/{id}" });
  export const foreign = () => fetch("https://example.com/api/items/1");
  export const elsewhere = () => fetch("/v9/api/items/1");
`;

const names = (entries) => entries.map(({ name }) => name).sort();

test("a request is a possible caller of its handler, and its test a test of what the handler calls", async () => {
  const { pleat } = createProject(SHOP);
  const create = await pleat.refs({ target: "POST /api/items/" });
  expect(create.target.name).toBe("create");
  expect(create.callers).toEqual([]);
  expect(names(create.possible)).toEqual(["add", "test_create"]);
  expect(create.tests).toMatchObject([{ name: "test_create", certain: false }]);
  expect(names((await pleat.refs({ target: "store" })).tests)).toEqual(["test_create"]);
  expect(names((await pleat.refs({ target: "show" })).possible)).toEqual(["generated", "load"]);
  expect(names((await pleat.refs({ target: "mine" })).possible)).toEqual(["own"]);
});

test("a route is a target however its parameters are spelt", async () => {
  const { pleat } = createProject(SHOP);
  for (const target of ["GET /api/items/{id}", "get /api/items/:key", "GET /api/items/7"])
    expect((await pleat.refs({ target })).target.name).toBe("show");
  expect(JSON.stringify(await pleat.expand({ targets: ["GET /api/items/mine"] }))).toContain("def mine");
  expect(await failureOf(pleat.refs({ target: "DELETE /api/items/{id}" }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: expect.arrayContaining(["GET /api/items/{id}"]),
  });
});

test("routes follow an edit, and diff sees the requests", async () => {
  const project = createProject(SHOP);
  project.commit();
  project.write({
    "api/main.py": project.read("api/main.py").replace("return store()", "return store() + 1"),
  });
  const { callers, tests } = await project.pleat.diff({});
  expect(names(callers)).toContain("add");
  expect(JSON.stringify(tests)).toContain("test_create");
  project.write({ "api/main.py": project.read("api/main.py").replace('"/api"', '"/v2"') });
  expect((await project.pleat.graph({ routes: true })).routes[0]).toEqual({
    method: "POST",
    route: "/v2/items/",
    name: "create",
    path: "api/main.py",
    line: 4,
  });
});

test("an inline handler has callers and callees too", async () => {
  const { pleat } = createProject(`
    //- app.js
    import express from "express";
    function total() {}
    express().get("/total", (req, res) => res.json(total()));
    //- app.test.js
    test("sums", () => request(app).get("/total"));
  `);
  const found = await pleat.refs({ target: "GET /total" });
  expect([names(found.callees), names(found.tests)]).toEqual([["total"], ["sums"]]);
  expect(names((await pleat.refs({ target: "total" })).tests)).toEqual(["sums"]);
});

test("a restricted path is not shown", async () => {
  const { pleat } = createProject(`
    //- app.py
    from flask import Flask
    app = Flask(__name__)
    # @ai:restrict
    DOOR = "/hidden-door"
    @app.get(DOOR)
    def door(): ...
  `);
  expect((await pleat.graph({ routes: true })).routes).toMatchObject([{ route: "/…", partial: true }]);
});
