import { test } from "vitest";
import { expectFindings } from "./support.ts";

const TYPES = `
    //- types.ts
    export interface Cart { total(): number }
    export interface Box<T> { value: T; each(visit: (item: T) => void): void; done: (result: T) => void }
    export interface Shelf<K, V> extends Box<V[]> { key: K }
    export type Maybe<T> = { kind: "none" } | Box<T>;
    export declare function apply<A, B>(value: A, step: (value: A) => B): B;
    export declare function both<Last, First>(body: First): Last & First;
    export const scale = both<(by: number) => void, (cart: Cart, by: number) => void>(() => {});`;

test("type arguments are followed through members, bases and built-in types", () =>
  expectFindings(
    `${TYPES}
    //- main.ts
    import type { Box, Cart, Shelf } from "./types";
    export function f(box: Box<Cart>, shelf: Shelf<string, Cart>, carts: Map<string, Cart[]>, other: Box<string> | Box<Cart>) {
      box.value.total(); shelf.value[0].total(); shelf.key.trim(); other.value.total();
      box.value.totl();
      shelf.value.at(0)!.totl();
      carts.get("a")!.psh();
    }
    `,
    [
      "main.ts:4 MISSING_MEMBER totl -> total",
      "main.ts:5 MISSING_MEMBER totl -> total",
      "main.ts:6 MISSING_MEMBER psh -> push",
    ],
  ));

test("a callback's parameters have the types that its place gives them", () =>
  expectFindings(
    `${TYPES}
    //- main.ts
    import { type Box, type Cart, apply, both } from "./types";
    declare const box: Box<Cart>, cart: Cart;
    declare function on(handlers: { add(cart: Cart): void }): void;
    box.each((item) => item.totl());
    apply(cart, (each) => each.totl());
    apply(1, () => cart).totl();
    on({ add: (added) => added.totl() });
    both<never, (visit: (cart: Cart) => void) => void>((visit) => visit());
    box.each((item) => item.total()); apply(cart, (each) => each.total()).toFixed();
    `,
    [
      ...[4, 5, 6, 7].map((line) => `main.ts:${line} MISSING_MEMBER totl -> total`),
      "main.ts:8 ARGUMENT_COUNT visit",
    ],
  ));

test("calls of callbacks and of typed variables are counted", () =>
  expectFindings(
    `${TYPES}
    //- main.ts
    import { type Box, type Cart, scale } from "./types";
    export function f(cart: Cart, visit: (a: number, b?: number) => () => void, options: { load(path: string): void }, box: Box<void>) {
      scale(1); scale(cart, 1); visit(1)(); visit(1, 2); options.load("a"); box.done();
      new Promise<void>((resolve) => resolve());
      scale(cart, 1, 2);
      visit();
      visit(1)(2);
      options.load();
      options.looad("a");
      // @ts-expect-error
      visit();
    }
    `,
    [
      "main.ts:5 ARGUMENT_COUNT scale",
      "main.ts:6 ARGUMENT_COUNT visit",
      "main.ts:7 ARGUMENT_COUNT function",
      "main.ts:8 ARGUMENT_COUNT load",
      "main.ts:9 MISSING_MEMBER looad -> load",
    ],
  ));

test("what is only inferred, narrowed or left open is no finding", () =>
  expectFindings(
    `${TYPES}
    //- main.ts
    import { type Box, type Cart, apply } from "./types";
    interface Gift extends Cart { wrap(): void }
    declare function isGift(cart: Cart): cart is Gift;
    declare function either<T>(a: T, b: T): T;
    export function f(carts: Cart[], loose: any, open: { a: 1; [key: string]: any }, joined: Box<Cart> & { value: Gift }) {
      carts.filter(isGift).map((gift) => gift.wrap());
      carts.find(isGift)?.wrap();
      either(carts[0], loose).anything();
      apply(loose, (each) => each.anything());
      open.other(); joined.value.wrap();
    }
    `,
    [],
  ));

test("a surplus argument in JavaScript is a fault where nothing speaks of it", () =>
  expectFindings(
    `
    //- main.js
    class Shape {
      draw(/* canvas */) {}
      move() {}
      grow() {}
      stop() {}
      tick(clock) { this.draw(1); this.move(1); this.grow(clock); }
      halt() { this.stop(1); this.move(1, 2); this.stop.bidn(this); }
    }
    class Circle extends Shape { move(by) {} }
    class Engine { stop(code) {} }
    `,
    [
      "main.js:7 ARGUMENT_COUNT stop",
      "main.js:7 ARGUMENT_COUNT move",
      "main.js:7 MISSING_MEMBER bidn -> bind",
    ],
  ));

test("a promise may be settled with nothing, and a type that adds to one is awaited", () =>
  expectFindings(
    `
    //- main.js
    Promise.withResolvers().resolve();
    //- main.ts
    type Request = Promise<{ data: string }> & { abort(): void };
    export async function f(request: Request) { return (await request).data; }
    `,
    [],
  ));

test("a key that the expected type lacks is a finding, where a compiler would say so", () =>
  expectFindings(
    `
    //- main.ts
    import { mkdirSync } from "node:fs";
    interface Options { format?: string; out?: { dir: string } }
    interface Empty {}
    declare function gen(options: Options): void;
    declare function keep<T extends Options>(options: T, rest: Empty, all: Record<string, number>): void;
    gen({ minify: true });
    gen({ fromat: "a", out: { dirr: "b" } });
    mkdirSync("a", { recursiv: true });
    export const o: Partial<Options> = { extra: 1 };
    keep({ minify: true }, { any: 1 }, { any: 1 });
    gen({ minify: true } as Options); Array.from({ length: 3 });
    export const make: () => Options = () => ({ format: "a", minify: true });
    `,
    [
      "main.ts:6 UNKNOWN_KEYWORD minify",
      "main.ts:7 UNKNOWN_KEYWORD fromat -> format",
      "main.ts:7 UNKNOWN_KEYWORD dirr -> dir",
      "main.ts:8 UNKNOWN_KEYWORD recursiv -> recursive",
      "main.ts:9 UNKNOWN_KEYWORD extra",
    ],
  ));

test("a member that is missing behind a utility type is a finding", () =>
  expectFindings(
    `
    //- main.ts
    class Compiler { addPlugin() {} }
    interface O { compiler?: Compiler }
    export function f(options: Required<O>) { const c = options.compiler; c.addPlugin(); c.addHelper(); }
    `,
    ["main.ts:3 MISSING_MEMBER addHelper"],
  ));

test("a key that is a symbol stands for no other name", () =>
  expectFindings(
    `
    //- brand.ts
    export const CartTypeId: unique symbol = Symbol();
    //- main.ts
    import { CartTypeId } from "./brand";
    declare const brand: unique symbol;
    interface Cart { [brand]: true; [CartTypeId]: true; total(): number }
    export const pay = (cart: Cart) => cart.totl();
    `,
    ["main.ts:4 MISSING_MEMBER totl -> total"],
  ));

test("void defaults, computed keys, lists of elements and spaced suppressions are no findings", () =>
  expectFindings(
    `
    //- main.ts
    class M<V = void> { run(v: V, o?: object) {} }
    new M().run();
    enum Hook { M = "m" }
    interface I { [Hook.M]: number }
    export const read = (i: I) => i.m;
    document.querySelectorAll("#a")[0]?.getAttribute("n");
    // @ts-expect-error
    // It is added at run time.
    new M().absent();
    `,
    [],
  ));

test("an intersection has the members of all its parts, read or not", () =>
  expectFindings(
    `
    //- package.json
    { "dependencies": { "absent": "1" } }
    //- main.ts
    import type { Node } from "absent";
    interface Scoped { scope?: string }
    export const comments = (node: Node & Scoped) => node.comments;
    interface Mountable { mount(): this }
    type View = { element: string } & Mountable;
    export const element = (view: View) => view.mount().element;
    export const invented = (view: View) => view.mount().elements;
    `,
    ["main.ts:7 MISSING_MEMBER elements -> element"],
  ));

test("a type's name means no imported value, and may mean an export of the module that is added to", () =>
  expectFindings(
    `
    //- kinds.ts
    export const Text = Symbol.for("text");
    export interface Theme { dark: boolean }
    //- main.ts
    import { Text } from "./kinds";
    export const data = (node: Node, kind: typeof Text) => kind === Text && (node as Text).data;
    export const invented = (node: Text) => node.dataa;
    declare module "./kinds" {
      interface Settings { theme: Theme }
    }
    `,
    ["main.ts:3 MISSING_MEMBER dataa -> data"],
  ));
