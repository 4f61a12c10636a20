// Random refactors of a copy of each folder, judged by its compiler, and then undone.
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Patch } from "../../src/edit/patch.ts";
import { PleatError, openProject } from "../../src/index.ts";
import { run } from "../support/corpora.ts";
import { withView } from "../support/view.ts";
import { JUDGES, filesBelow } from "./judges.ts";
import { picker } from "./picker.ts";
import { sampleMove, sampleSignature } from "./refactor-samples.ts";

/** The compiler sees this many at once, and one fewer each time that it objects. */
const BATCH = 10;
const MAX_ADVICE = 3;

export async function sampleRefactors(folder: string, kind: "moves" | "signatures", count = 30, seed = 1) {
  const root = mkdtempSync(join(tmpdir(), "pleat-refactor-"));
  cpSync(folder, root, {
    recursive: true,
    filter: (path) => !/[\\/](?:\.git|\.pleat|node_modules)$/.test(path),
  });
  run("chmod", ["-R", "u+w", root]);
  const sizeOf = ({ extension }: { extension: string }) =>
    filesBelow(root).filter((path) => path.endsWith(extension)).length;
  const [judge] = JUDGES.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (!judge) throw new Error("No judge");
  judge.prepare?.(root);
  const digest = () =>
    filesBelow(root)
      .reduce((hash, path) => hash.update(path).update(readFileSync(join(root, path))), createHash("sha256"))
      .digest("hex");
  const [pristine, baseline] = [digest(), judge.errors(root)];
  const surplus = (errors: typeof baseline, over: typeof baseline) => {
    const countOf = (all: typeof baseline, key: string) => all.filter((each) => each.key === key).length;
    return errors.filter(
      ({ key, line }) =>
        countOf(errors, key) > countOf(over, key) && !over.some((each) => each.line === line),
    );
  };
  const pleat = openProject({ root });
  const pick = picker(seed);
  const counts = {
    tried: 0,
    clean: 0,
    "of them complete": 0,
    "after advice": 0,
    refused: 0,
    "broke, and said so": 0,
    "broke silently": 0,
    "undo differs": 0,
  };
  const label = (patch: Patch) => `${patch.target_node} -> ${patch.value}`;

  /** A refusal that names what must go along is followed, as a caller would. */
  const apply = async (patch: Patch) => {
    for (let patches = [patch], round = 0; ; round++) {
      try {
        return { result: await pleat.patch({ patches }), isAdvised: round > 0 };
      } catch (error) {
        if (!(error instanceof PleatError)) throw new Error(label(patch), { cause: error });
        const needs = (error.details.needs ?? []) as string[];
        if (needs.length > 0 && round < MAX_ADVICE)
          patches = [...patches, ...needs.map((target_node) => ({ ...patch, target_node }))];
        else return void console.error(`refused: ${label(patch)}: ${error.message.slice(0, 300)}`);
      }
    }
  };

  while (counts.tried < count) {
    const applied = [];
    for (const end = Math.min(count, counts.tried + BATCH); counts.tried < end; counts.tried++) {
      const patch = await withView(root, async (view) => {
        for (let draws = 0; draws < 10_000; draws++) {
          const drawn = await (kind === "moves" ? sampleMove : sampleSignature)(
            view,
            judge.family,
            counts.tried,
            pick,
          );
          if (drawn) return drawn;
        }
        throw new Error(`${folder} has nothing to draw`);
      });
      const outcome = await apply(patch);
      if (outcome) applied.push({ patch, ...outcome });
      else counts.refused++;
    }
    let errors = judge.errors(root);
    for (const { patch, result, isAdvised } of applied.toReversed()) {
      await pleat.undo({ id: result.id });
      const earlier = surplus(errors, baseline).length > 0 ? judge.errors(root) : errors;
      const caused = surplus(errors, earlier);
      const told = [...result.leftovers.filter((left) => left.kind !== "prose"), ...result.warnings];
      errors = earlier;
      if (caused.length === 0) {
        counts.clean++;
        counts["of them complete"] += Number(told.length === 0);
        counts["after advice"] += Number(isAdvised);
        if (told.length > 0)
          console.error(`clean, with doubts: ${label(patch)}: ${told.length}, as ${JSON.stringify(told[0])}`);
        continue;
      }
      counts[told.length > 0 ? "broke, and said so" : "broke silently"]++;
      console.error(
        `broke${told.length > 0 ? "" : " SILENTLY"}: ${label(patch)}\n  ${caused
          .slice(0, 3)
          .map(({ line }) => line.slice(0, 260))
          .join("\n  ")}\n  said: ${JSON.stringify(told[0])}`,
      );
    }
    counts["undo differs"] += Number(digest() !== pristine);
  }
  await pleat.close();
  rmSync(root, { recursive: true });
  return {
    project: folder.split("/").slice(-2).join("/"),
    kind,
    "errors before": baseline.length,
    ...counts,
  };
}
