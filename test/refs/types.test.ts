import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { checkCallers } from "./support.ts";

const JOBS = `
    //- jobs.ts
    export class Job { kind = "job" as const; cancel() {} }
    export class Fax { kind = "fax" as const; cancel() {} }
    export interface Box<T> { get(): T; each(visit: (item: T) => void): void }
    export declare function all(): Map<string, Job>;
    export declare function load(): Promise<Job>;
    export function useJob() { return new Job(); }
    export function setup() { const job = new Job(); return { job, fax: new Fax() }; }
    //- main.ts
    import { type Box, Fax, Job, all, load, setup, useJob } from "./jobs";`;

const certainIn = (code: string) => checkCallers("Job.cancel", `${JOBS}${code}`);

test("type arguments and inferred results make a call certain", () =>
  certainIn(`
    export async function f<T extends Job>(b: Box<Job>, other: Box<Fax>, t: Readonly<T>, o: { a: { b: Job } }, any: any) {
      b.get().cancel(); // certain
      other.get().cancel();
      all().get("x")?.cancel(); // certain
      useJob().cancel(); // certain
      const { job, fax } = setup();
      job.cancel(); // certain
      fax.cancel();
      t.cancel(); // certain
      o.a.b.cancel(); // certain
      [...all().values()].filter(Boolean).pop()?.cancel(); // certain
      const [first, second] = await Promise.all([load(), new Fax()]);
      first.cancel(); // certain
      second.cancel();
      any.cancel(); // possible
      new AbortController().signal.reason.cancel(); // possible
      new Animation().cancel();
    }`));

test("a lambda's parameter has the type that its place gives it", () =>
  certainIn(`
    type Visit = (job: Job) => void;
    declare function on(event: "job", visit: Visit): void;
    declare function on(event: "fax", visit: (fax: Fax) => void): void;
    export function f(b: Box<Job>, byName: Record<string, Job>) {
      load().then((c) => c.cancel()); // certain
      b.each((c) => c.cancel()); // certain
      Object.values(byName).map((job) => ({ job })).forEach(({ job }) => job.cancel()); // certain
      on("job", (c) => c.cancel()); // certain
      on("fax", (c) => c.cancel());
      const visits: Visit[] = [(c) => c.cancel()]; // certain
    }`));

test("a test narrows a union for as long as it holds", () =>
  certainIn(`
    declare function isJob(value: unknown): value is Job;
    export function f(x: Job | Fax, held: { x: Job | Fax }, other: Job | Fax) {
      if (x instanceof Job) x.cancel(); // certain
      else x.cancel();
      if (isJob(held.x)) held.x.cancel(); // certain
      switch (x.kind) {
        case "job": x.cancel(); break; // certain
        case "fax": x.cancel();
      }
      if (x.kind === "fax") return;
      x.cancel(); // certain
      [other].forEach((x) => x.cancel()); // possible
      x = other;
      x.cancel(); // possible
    }`));

test("mapped, indexed and conditional types are followed", () =>
  certainIn(`
    interface Parts { job: Job; fax: Fax }
    type Lazy<T> = { [K in keyof T]: () => T[K] };
    type Item<T> = T extends (infer U)[] ? U : never;
    declare function part<K extends keyof Parts>(key: K): Parts[K];
    class Base<N extends Job | Fax = Fax> { readonly N!: N }
    class Runner extends Base<Job> { stop(job: this["N"]) { job.cancel(); } } // certain
    export function f(lazy: Lazy<Parts>, item: Item<Job[]>, made: ReturnType<typeof setup>) {
      lazy.job().cancel(); // certain
      lazy.fax().cancel();
      part("job").cancel(); // certain
      part("fax").cancel();
      item.cancel(); // certain
      made.job.cancel(); // certain
    }`));

test("the keys of a typed literal are uses of its type's members, and are renamed with them", async () => {
  const source = (name: string, shorthand: string) => `interface Ctx { ${name}(): void }
declare function run(options: { all: Ctx[] }): void;
declare const remove: () => void;
export const c: Ctx = { ${name}() {} };
export function make(): Ctx { return { ${shorthand} }; }
run({ all: [{ ${name}: () => {} }] });
export function other() { return { remove() {} }; }
c.${name}();
`;
  const project = createProject({ "a.ts": source("remove", "remove") });
  const { references, callers } = await project.pleat.refs({ target: "Ctx.remove" });
  expect([...references, ...callers].map(({ line }) => line)).toEqual([4, 5, 6, 8]);
  await project.pleat.patch({ patches: [{ target_node: "Ctx.remove", action: "RENAME", value: "drop" }] });
  expect(project.read("a.ts")).toBe(source("drop", "drop: remove"));
});

test("a rename takes the uses that only a library's types make certain", async () => {
  const project = createProject(`${JOBS}
    load().then((c) => c.cancel());`);
  await project.pleat.patch({ patches: [{ target_node: "Job.cancel", action: "RENAME", value: "stop" }] });
  expect(project.read("main.ts")).toContain("c.stop()");
});

test.each([130, 400])("after an edit, a chain of %i aliases resolves as in a new index", async (length) => {
  const files = (type: string) => ({
    "a0.ts": `export class A { m() {} }\nexport class B { m() {} }\nexport const v0 = new ${type}();\n`,
    ...Object.fromEntries(
      Array.from({ length }, (_, at) => [
        `a${at + 1}.ts`,
        `import { v${at} } from "./a${at}";\nexport const v${at + 1} = v${at};\nv${at + 1}.m();\n`,
      ]),
    ),
  });
  const calls = async ({ pleat }: ReturnType<typeof createProject>) => {
    const { callers, possible } = await pleat.refs({ target: "B.m" });
    return [callers, possible].map((list) => list.map(({ path }) => path).sort());
  };
  const project = createProject(files("A"));
  await calls(project);
  project.write({ "a0.ts": files("B")["a0.ts"], "a99.ts": `${files("B")["a99.ts" as "a0.ts"]}\n` });
  const updated = await calls(project);
  expect(updated).toEqual(await calls(createProject(files("B"))));
  expect(updated[0].length).toBeGreaterThanOrEqual(130);
});

test("Python's type variables are followed, in the project and in the standard library", () =>
  checkCallers(
    "Job.cancel",
    `
    //- a.py
    import asyncio, contextlib
    from typing import Generic, Self, TypeVar
    T = TypeVar("T")
    class Job:
        def cancel(self): pass
        async def __aenter__(self) -> Self:
            return self
    class Fax:
        def cancel(self): pass
    class Box(Generic[T]):
        def get(self) -> T: ...
    def first(items: list[T]) -> T: ...
    class Store:
        jobs: dict[str, Job]
        async def stop(self, box: Box[Job], other: Box[Fax], queue: asyncio.Queue[Job]):
            box.get().cancel()  # certain
            other.get().cancel()
            first([Job()]).cancel()  # certain
            self.jobs.pop("a").cancel()  # certain
            (await queue.get()).cancel()  # certain
            for job in self.jobs.values():
                job.cancel()  # certain
            async with Job() as entered:
                entered.cancel()  # certain
            (await contextlib.AsyncExitStack().enter_async_context(Job())).cancel()  # certain
    `,
  ));

test("a field that a subclass assigns is the one that its base declares", async () => {
  const project = createProject({
    "a.py":
      "class Key:\n    name: str\nclass Bare(Key):\n    def __init__(self): self.name = 1\n    def f(self): return self.name\n",
  });
  const { references } = await project.pleat.refs({ target: "Key.name" });
  expect(references.map(({ line }) => line)).toContain(5);
});

test("a type guard that returns early leads to the subtype's own member", () =>
  checkCallers(
    "Html.text",
    `
    //- a.ts
    class Token { text() {} }
    class Html extends Token { text() {} }
    declare function isHtml(value: unknown): value is Html;
    export function f(token: Token) {
      if (!token || !isHtml(token)) return;
      token.text(); // certain
    }`,
  ));

test("an iterator yields what its __next__ returns", () =>
  checkCallers(
    "Token.test",
    `
    //- a.py
    from collections import deque
    from typing import Iterable, Mapping
    class Token:
        def test(self): pass
    class Steps:
        def __next__(self) -> Token: ...
    class Stream:
        def __init__(self, tokens: Iterable[Token], named: Mapping[str, Token]):
            self.named = named
            self.rest = iter(tokens)
            self.pushed: deque[Token] = deque()
            self.current = Token()
        def __iter__(self) -> Steps: ...
        def step(self):
            self.current = self.pushed.popleft()
            self.current = next(self.rest)
            self.rest = iter(())
    def f(stream: Stream):
        next(stream).test()  # certain
        stream.current.test()  # certain
        stream.named.get("a").test()  # certain
        for token in stream.named.values(): token.test()  # certain
    `,
  ));

test("a global type is no use of an imported value of its name, nor the reverse", async () => {
  const { pleat, read } = createProject(`
    //- view.ts
    export function Comment() {}
    export interface Response { ok: boolean }
    //- main.ts
    import { Comment, type Response } from "./view";
    export const reply: Response = new Response();
    export const show = (node: Comment, view: typeof Comment = Comment) => node.data;`);
  await pleat.patch({ patches: [{ action: "RENAME", target_node: "view.ts#Comment", value: "Remark" }] });
  expect(read("main.ts")).toContain("(node: Comment, view: typeof Remark = Remark)");
  await pleat.patch({ patches: [{ action: "RENAME", target_node: "view.ts#Response", value: "Reply" }] });
  expect(read("main.ts")).toContain("reply: Reply = new Response()");
});

test("a type that refers to itself in every branch of an unsettled test is still followed", () => {
  const kinds = ["A", "B", "C", "D", "E", "F", "G", "H"];
  return certainIn(`
    ${kinds.map((kind) => `interface ${kind}<T> { ${kind.toLowerCase()}: T }`).join(" ")}
    type Rest<T> = { [K in keyof T]: T[K] };
    type Deep<T> = ${kinds.map((kind) => `T extends ${kind}<infer V> ? ${kind}<V> & Deep<Rest<T>> :`).join(" ")} T;
    declare function watch<T>(value: T): T & Deep<Rest<T>>;
    watch(new Job()).cancel(); // certain`);
});

test("a member that replaces an omitted one is not renamed with it", async () => {
  const { pleat, read } = createProject(`
    //- main.ts
    export interface Options { retry: number; url: string }
    type Settled = Readonly<Omit<Options, "retry">> & { retry: { limit: number } };
    interface Final extends Readonly<Omit<Options, "retry"> & { retry: { limit: number } }> {}
    export const limits = (given: Options, settled: Settled, final: Final) =>
      [given.retry, settled.retry.limit, final.retry.limit];`);
  await pleat.patch({ patches: [{ action: "RENAME", target_node: "Options.retry", value: "attempts" }] });
  expect(read("main.ts")).toContain("[given.attempts, settled.retry.limit, final.retry.limit]");
});
