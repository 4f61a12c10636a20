import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { withView } from "../../bench/support/view.ts";
import { packOutline } from "../../src/index/documents/outline-document.ts";
import type { IndexView } from "../../src/index/view.ts";
import { createProject } from "./project.ts";

export function contentsOf(view: IndexView) {
  return view.files.all.map(({ id: _id, stamp: _stamp, ...file }) => {
    const outline = view.outline(file.path);
    const incoming = outline?.symbols.map((symbol) => [
      view.symbolsNamed(symbol.name).length,
      view.linksTo(symbol),
      view.looseLinks(symbol.name),
    ]);
    return {
      ...file,
      outline: outline && packOutline(outline).join(),
      links: view.linksFrom(file.path),
      imports: view.importsOf(file.path),
      incoming,
    };
  });
}

interface Changing {
  paths: string[];
  /** What each path holds at first, and what any may come to hold. */
  start: fc.Arbitrary<string[]>;
  text: fc.Arbitrary<string>;
  manifests: Record<string, string[]>;
  runs: number;
}

/** Edits, moves and deletes files at random, and compares the updated index with a rebuilt one. Counts the edges between files. */
export async function expectUpdatedToEqualRebuilt({ paths, start, text, manifests, runs }: Changing) {
  const path = fc.constantFrom(...paths);
  const [[manifest, versions] = ["notes.txt", [""]]] = Object.entries(manifests);
  const step = fc.oneof(
    { weight: 5, arbitrary: fc.record({ path, text }) },
    {
      weight: 1,
      arbitrary: fc.record({ path: fc.constant(manifest), text: fc.constantFrom(...versions) }),
    },
    { weight: 2, arbitrary: fc.record({ path, movedTo: path }) },
    { weight: 1, arbitrary: fc.record({ path: fc.constantFrom(...paths, manifest) }) },
  );
  let edgesBetweenFiles = 0;
  await fc.assert(
    fc.asyncProperty(
      start,
      fc.array(fc.array(step, { minLength: 1, maxLength: 2 }), { minLength: 2, maxLength: 4 }),
      async (first, rounds) => {
        const { root, pleat, write, remove } = createProject({
          ...Object.fromEntries(paths.map((each, index) => [each, first[index]])),
          [manifest]: versions[0],
        });
        for (const round of rounds) {
          await pleat.index();
          for (const change of round) {
            if ("text" in change) write({ [change.path]: change.text });
            else if (!existsSync(join(root, change.path))) continue;
            else if ("movedTo" in change) {
              mkdirSync(dirname(join(root, change.movedTo)), { recursive: true });
              renameSync(join(root, change.path), join(root, change.movedTo));
            } else remove(change.path);
          }
        }
        const updated = await withView(root, contentsOf);
        await pleat.index({ force: true });
        await pleat.close();
        expect(updated).toEqual(await withView(root, contentsOf));
        edgesBetweenFiles += updated
          .flatMap(({ links }) => links)
          .filter((link) => link.target?.path !== link.path && link.target).length;
      },
    ),
    { seed: Number(process.env.PLEAT_TEST_SEED ?? 7), numRuns: Number(process.env.PLEAT_TEST_RUNS ?? runs) },
  );
  return edgesBetweenFiles;
}
