import fc from "fast-check";
import { expect, test } from "vitest";
import { identifiersIn, stemsOf, wordsOf } from "../../src/base/words.ts";
import { stemKey } from "../../src/semantics/keys.ts";
import { countStems } from "../../src/index/stem-counts.ts";

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((some) => some.join(""));
const ASCII = ["parse", "HTTP", "Headers", "A", "x", "_", "9", "0x", " ", ".", "\n", "a".repeat(40)];

test("a build counts the stems that a query would look for", () => {
  fc.assert(
    fc.property(textOf(...ASCII, "Größe", "税率", "—", "🌍", "\u00A0"), (text) => {
      const expected = new Map<number, number>();
      for (const key of identifiersIn(text).flatMap(stemsOf).map(stemKey))
        expected.set(key, (expected.get(key) ?? 0) + 1);
      expect(countStems(text)).toEqual(expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a character beyond ASCII elsewhere in a text changes none of its words", () => {
  fc.assert(
    fc.property(textOf(...ASCII), (text) => {
      expect(identifiersIn(`${text} —`)).toEqual(identifiersIn(text));
      expect(wordsOf(`${text} —`)).toEqual(wordsOf(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a text with more identifiers than are remembered is counted whole", () => {
  const counts = countStems(Array.from({ length: 70_000 }, (_, n) => `word ${n}_`).join(" "));
  expect([...counts]).toEqual([[stemKey("word"), 70_000]]);
});
