// Random refactors of a copy of each folder, judged by its compiler, and then undone.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../../src/base/collections.ts";
import type { Patch } from "../../src/edit/patch.ts";
import { PleatError, openProject } from "../../src/index.ts";
import { withView } from "../support/view.ts";
import { type CompilerError, copyProject, filesBelow, trialOf } from "./judges.ts";
import { picker } from "./picker.ts";
import { sampleMove, sampleSignature } from "./refactor-samples.ts";

type Errors = CompilerError[];

const MAX_ADVICE = 3;
const REFACTORED = new Set(["javascript", "python", "go", "java"]);

/** A package that is not installed. Moved code rightly takes its import along, and so repeats the error. */
const NOT_INSTALLED =
  /^TS2591: Cannot find name|^TS2307: Cannot find module '[^.]|^Import "[^.].*" could not be resolved/;

function digest(root: string) {
  const hash = createHash("sha256");
  for (const path of filesBelow(root)) hash.update(path).update(readFileSync(join(root, path)));
  return hash.digest("hex");
}

/** The errors of each kind that has become more frequent. */
function surplus(errors: Errors, over: Errors): Errors {
  const absent = new Set(over.flatMap(({ message }) => (NOT_INSTALLED.test(message) ? message : [])));
  const [now, before] = [errors, over].map((all) => all.filter(({ message }) => !absent.has(message)));
  const countOf = (all: Errors, kind: string) => all.filter((each) => each.kind === kind).length;
  const more = now.filter(({ kind }) => countOf(now, kind) > countOf(before, kind));
  const isOld = ({ path, message }: CompilerError) =>
    Number(over.some((each) => each.path === path && each.message === message));
  return more.sort((a, b) => isOld(a) - isOld(b));
}

export async function sampleRefactors(
  folder: string,
  kind: "moves" | "signatures",
  count: number,
  seed: number,
) {
  const { scratch, root, judge, errorsIn } = trialOf(folder);
  if (!REFACTORED.has(judge.family)) return undefined;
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
        else {
          console.error(`refused: ${label(patch)}: ${error.message.slice(0, 300)}`);
          return undefined;
        }
      }
    }
  };

  // Each refactor works on the result of the last, and every state is kept for the compiler.
  const applied = [];
  const keep = (state: number) => copyProject(root, join(scratch, `${state}`));
  keep(0);
  for (; counts.tried < count; counts.tried++) {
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
    if (outcome) keep(applied.push({ patch, ...outcome }));
    else counts.refused++;
  }
  const verdicts = new Map<number, Errors>();
  const errorsAt = (state: number) => getOrCreate(verdicts, state, () => errorsIn(join(scratch, `${state}`)));
  const culprits = (from: number, to: number): [number, Errors][] => {
    const [caused, middle] = [surplus(errorsAt(to), errorsAt(from)), (from + to) >> 1];
    if (caused.length === 0) return [];
    return to === from + 1 ? [[from, caused]] : [...culprits(from, middle), ...culprits(middle, to)];
  };
  const broken = new Map(culprits(0, applied.length));
  for (const [state, { patch, result, isAdvised }] of [...applied.entries()].reverse()) {
    await pleat.undo({ id: result.id });
    counts["undo differs"] += Number(digest(root) !== digest(join(scratch, `${state}`)));
    const told = [...result.leftovers.filter((left) => left.kind !== "prose"), ...result.warnings];
    const caused = broken.get(state);
    counts[!caused ? "clean" : told.length > 0 ? "broke, and said so" : "broke silently"]++;
    counts["of them complete"] += Number(!caused && told.length === 0);
    counts["after advice"] += Number(!caused && isAdvised);
    const lines = [
      ...(caused?.slice(0, 3).map(({ path, line, message }) => `${path}:${line} ${message}`) ?? []),
      `said: ${JSON.stringify(told[0])}`,
    ];
    if (caused ?? told[0])
      console.error(`${caused ? "broke" : "in doubt"}: ${label(patch)}\n  ${lines.join("\n  ")}`);
  }
  await pleat.close();
  return {
    project: folder.split("/").slice(-2).join("/"),
    kind,
    "errors before": errorsAt(0).length,
    ...counts,
  };
}
