import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { PleatError } from "../../src/index.ts";
import { createProject } from "../support/project.ts";

test("no reading reply exceeds its budget, as text or as JSON", async () => {
  const users = Array.from({ length: 60 }, (_, n) => [
    `paket/größe_${n}.py`,
    `from hub import hub\n\nclass Nutzer${n}:\n    """Dokumentation 🌍 ${n}."""\n    def twin(self, x):\n        return hub(${n}) + x.hub()\n`,
  ]);
  const { pleat } = createProject({
    ...Object.fromEntries(users),
    "hub.py": `def hub(n):\n${"    n += len('漢字🙂')\n".repeat(400)}`,
  });
  const count = await loadTokenCounter();
  const calls = [
    (face, budget) => face.graph({ budget, level: budget % 5, include_dependencies: budget % 2 === 0 }),
    (face, budget) => face.search({ budget, query: "hub" }),
    (face, budget) => face.expand({ budget, targets: ["hub.py"] }),
    (face, budget) => face.expand({ budget, targets: ["twin"] }),
    (face, budget) =>
      face.refs({ budget, target: "hub.py#hub", depth: 2, format: budget % 2 === 0 ? "text" : "mermaid" }),
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...calls),
      fc.integer({ min: 100, max: 2500 }),
      fc.boolean(),
      async (call, budget, asJson) => {
        const sent = await call(asJson ? pleat : pleat.text, budget).then(
          (reply) => (asJson ? JSON.stringify(reply) : reply),
          (error) => {
            expect(error).toBeInstanceOf(PleatError);
            // A text reply always has a form small enough.
            expect(asJson ? ["AMBIGUOUS_TARGET", "LIMIT_EXCEEDED"] : ["AMBIGUOUS_TARGET"]).toContain(
              error.code,
            );
            return asJson ? JSON.stringify({ error }) : `${error.code}: ${error.message}`;
          },
        );
        expect(count(sent)).toBeLessThanOrEqual(budget);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});
