import { expect, test } from "vitest";
import { expectFindings, unknownNames } from "./support.ts";

test("Node's and the browser's modules and globals are known without node_modules", () =>
  expectFindings(
    `
    //- main.ts
    import fs, { readFileSyn } from "node:fs";
    import { join } from "path";
    import "node:fss";
    fs.existsSync(join("a")); structuredClone(Object.entries(process.env)); new Error("a").cause;
    fs.exitsSync("a");
    consol.log(document.getElementByID("a"));
    "a".trimm(); [1].flatten();
    process.cwd(1);
    `,
    [
      "main.ts:1 MISSING_EXPORT readFileSyn -> readFileSync",
      "main.ts:3 MISSING_MODULE node:fss -> node:fs",
      "main.ts:5 MISSING_MEMBER exitsSync -> existsSync",
      "main.ts:6 UNDEFINED_NAME consol -> console",
      "main.ts:6 MISSING_MEMBER getElementByID -> getElementById",
      "main.ts:7 MISSING_MEMBER trimm -> trim",
      "main.ts:7 MISSING_MEMBER flatten -> flat",
      "main.ts:8 ARGUMENT_COUNT cwd",
    ],
  ));

test("installed packages are read through exports, @types or their source", async () => {
  const report = await expectFindings(
    `
    //- package.json
    {"dependencies": {"typed": "1", "plain": "1", "bare": "1", "absent": "1"}}
    //- node_modules/typed/package.json
    {"exports": {".": {"types": "./dist/index.d.ts"}, "./extra": "./dist/extra.js"}}
    //- node_modules/typed/dist/index.d.ts
    export * from "./client.js";
    //- node_modules/typed/dist/client.d.ts
    export declare class Client { constructor(url: string); send(body: string): void; }
    //- node_modules/typed/dist/extra.d.ts
    export {};
    declare module "./client.js" { interface Client { retry(): void } }
    //- node_modules/plain/index.js
    throw new Error("never run");
    //- node_modules/@types/plain/index.d.ts
    declare function plain(): void;
    declare namespace plain { function json(): void; }
    export = plain;
    //- node_modules/bare/index.js
    exports.pad = function pad(text) {};
    //- main.ts
    import { Client } from "typed";
    import "typed/extra";
    import "typed/extras";
    import plain from "plain";
    import { pad, padd } from "bare";
    import { anything } from "absent";
    import "invented";
    new Client("u").sned("a"); new Client("u").retry(); new Client();
    plain.json(); plain.jsn();
    `,
    [
      "main.ts:3 MISSING_MODULE typed/extras -> typed/extra",
      "main.ts:5 MISSING_EXPORT padd -> pad",
      "main.ts:7 MISSING_MODULE invented",
      "main.ts:8 MISSING_MEMBER sned -> send",
      "main.ts:8 ARGUMENT_COUNT Client",
      "main.ts:9 MISSING_MEMBER jsn -> json",
    ],
  );
  expect(unknownNames(report)).toEqual(["absent", "retry"]);
});

test("right code that looks wrong is left alone", () =>
  expectFindings(
    `
    //- env.d.ts
    declare const BUILD: string;
    interface Window { shop: string }
    //- a.ts
    export const a = 1;
    //- b.ts
    export const b = 2;
    //- main.ts
    import * as first from "./a";
    import * as second from "./b";
    const both = { ...first, ...second };
    class Signal<T> { next(value: T) {} }
    new Signal<void>().next();
    // @ts-expect-error
    first.gone;
    export default [both.a, both.b, BUILD, window.shop, typeof Maybe === "undefined"];
    //- main.test.js
    /* global injected */
    describe("a", () => it("b", () => expect(injected)));
    try { require("optional-thing"); } catch {}
    new Error("a").status = 1;
    `,
    [],
  ));

test("constants that are misused, and slips in open classes, are found in JavaScript", () =>
  expectFindings(
    `
    //- main.js
    export class Bag {
      constructor(values) { for (const key in values) this[key] = values[key]; }
      empty() { this.emtpy(); this.fromValues(); }
    }
    const nothing = null;
    for (const each of nothing) {}
    export function run() { const size = 5; size(); size.toUpperCase(); }
    `,
    [
      "main.js:3 MISSING_MEMBER emtpy -> empty",
      "main.js:6 NONE_ITERATION nothing",
      "main.js:7 NOT_CALLABLE size",
      "main.js:7 TYPE_MISMATCH toUpperCase",
    ],
  ));

test("@ts-ignore covers the import below it", () =>
  expectFindings(
    {
      "a.ts": '// @ts-ignore\nimport "nowhere";\n// @ts-expect-error\nrequire("./gone");\nimport "./lost";\n',
    },
    ["a.ts:5 MISSING_MODULE ./lost"],
  ));

test("arithmetic on a JavaScript variable converts it", () =>
  expectFindings(
    `
    //- a.js
    let price = "5"; price *= 2; price.toFixed(2);
    export function f() { let hours = 0; hours += ""; let n = "1"; n++; return hours.trim() + n.toFixed(); }
    export function g() { let sum = 0; sum += 1; sum++; return sum.trim(); }
    `,
    ["a.js:3 TYPE_MISMATCH trim"],
  ));
