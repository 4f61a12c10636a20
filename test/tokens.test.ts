import { readFileSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { countTokens as countWithLibrary } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { countTokens } from "../src/base/token-counter.ts";

const reference = (text: string) => countWithLibrary(text, { disallowedSpecial: new Set() });

test("counts equal the reference tokenizer's on real source", () => {
  const folder = new URL("../src/read/", import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  const texts = names.map((name) => readFileSync(new URL(name, folder), "utf8"));
  expect(texts.length).toBeGreaterThan(5);
  expect(texts.map(countTokens)).toEqual(texts.map(reference));
});

test("counts equal the reference tokenizer's on random text", () => {
  const tricky = fc.constantFrom(
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    "'s",
    "'LL",
    "'re",
    "HTTP",
    "Server",
    "a",
    "1234",
    "/",
    "…",
    "→",
    "—",
    "<|endoftext|>",
  );
  const plain = fc.string({ unit: fc.oneof(tricky, fc.string({ maxLength: 3 })), maxLength: 40 });
  fc.assert(
    fc.property(fc.oneof(plain, fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" })), (text) => {
      expect(countTokens(text)).toBe(reference(text));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test.each(["a", "=", " ", "é", "ab"])("a very long run of %j is never counted too low", (filler) => {
  const text = filler.repeat(5001);
  expect(countTokens(text)).toBeGreaterThanOrEqual(reference(text));
  expect(countTokens(text)).toBeLessThan(reference(text) + 20);
});
