import fc from "fast-check";
import { expect, test } from "vitest";
import { expectUpdatedToEqualRebuilt } from "../support/incremental.ts";
import { beside, describeEachLanguage, otherFileOf, withDirective } from "./support.ts";

describeEachLanguage((fixture) => {
  test("random edits, moves and deletions leave the index equal to a rebuilt one", async () => {
    const { path, source, subjectSource } = fixture;
    const other = otherFileOf(fixture);
    const words = [...new Set(fixture.symbols.flatMap((label) => label.match(/\p{L}\w*/gu) ?? []))];
    const whole = fc.constantFrom(
      source,
      other.source,
      source.replace(subjectSource, ""),
      source.replace(subjectSource, () => `${subjectSource}\n${subjectSource}`),
      withDirective(fixture, "@ai:restrict"),
      `${source}) ] }\n`,
    );
    const renamed = fc
      .tuple(whole, fc.constantFrom(...words))
      .map(([text, word]) => text.replaceAll(word, `${word}2`));
    const shortened = fc.tuple(whole, fc.nat()).map(([text, at]) => {
      const lines = text.split("\n");
      return lines.toSpliced(at % lines.length, 1).join("\n");
    });
    const edgesBetweenFiles = await expectUpdatedToEqualRebuilt({
      paths: [path, other.path, beside(beside(path))],
      start: fc.constant([source, other.source, ""]),
      text: fc.oneof(whole, renamed, shortened),
      manifests: Object.fromEntries(
        Object.entries(fixture.manifests ?? {}).map(([name, text]) => [name, [text, ""]]),
      ),
      runs: 6,
    });
    if (fixture.other) expect(edgesBetweenFiles).toBeGreaterThan(0);
  });
});
