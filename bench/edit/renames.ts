// Renames random functions, methods and fields in any checkout, and has its compiler judge each.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { diffWordsWithSpace } from "diff";
import { groupBy } from "../../src/base/collections.ts";
import type { Leftover } from "../../src/edit/remaining.ts";
import { PleatError, openProject } from "../../src/index.ts";
import type { TextEdit } from "../../src/model/editor.ts";
import { hasFlag } from "../../src/model/facts.ts";
import { addressOf, isLocal } from "../../src/model/outline.ts";
import { applyEdits, sortEdits } from "../../src/syntax/editing/text-edits.ts";
import { withView } from "../support/view.ts";
import { type CompilerError, trialOf } from "./judges.ts";
import { picker } from "./picker.ts";

/** No tool can rename a member whose name a library or the language dictates. Another is drawn in its place. */
const DICTATED = /\bit (?:overrides|implements) a library's|itself (?:calls|uses) it/;

interface Trial {
  target: string;
  /** The file that declares it. */
  home: string;
  name: string;
  edits: Map<string, TextEdit[]>;
  left: Leftover[];
}

/** The word changes between two texts that have the same lines. Alignment is left out, so that trials can be merged. */
function editsBetween(before: string, after: string): TextEdit[] {
  const edits: { start: number; end: number; text: string }[] = [];
  const written = after.split("\n");
  let at = 0;
  for (const [index, line] of before.split("\n").entries()) {
    const next = at + line.length + 1;
    for (const { added, removed, value } of line === written[index]
      ? []
      : diffWordsWithSpace(line, written[index] ?? "")) {
      if (added || removed)
        edits.push({ start: at, end: at + (removed ? value.length : 0), text: added ? value : "" });
      if (!added) at += value.length;
    }
    at = next;
  }
  return joinedEdits(edits, before);
}

function joinedEdits(edits: TextEdit[], before: string): TextEdit[] {
  const joined: TextEdit[] = [];
  for (const edit of edits) {
    const last = joined.at(-1);
    if (last?.end === edit.start)
      joined[joined.length - 1] = { ...last, end: edit.end, text: last.text + edit.text };
    else joined.push(edit);
  }
  return joined.filter(({ start, end, text }) => (text + before.slice(start, end)).trim() !== "");
}

function concerns({ message }: CompilerError, { name }: Trial): boolean {
  return new RegExp(`\\b${name}(?:Zq)?\\b`).test(message);
}

async function candidatesIn(root: string, family: string) {
  return withView(root, (view) => {
    const symbols = [...view.outlines()]
      .filter(({ language, path }) => language.family === family && !language.isTestFile(path))
      .flatMap((file) => file.symbols)
      .filter(
        (each) =>
          /^(?!default$)[A-Za-z_]\w+$/.test(each.name) && !hasFlag(each, "constructor") && !isLocal(each),
      );
    return ["function", "method", "field"]
      .map((kind) =>
        symbols
          .filter((each) => each.kind === kind)
          .map((each) => ({ target: addressOf(each), name: each.name, home: each.file.path })),
      )
      .filter(({ length }) => length >= 10);
  });
}

export async function sampleRenames(folder: string, count: number, seed: number) {
  const {
    root,
    judge: { family },
    errorsIn,
  } = trialOf(folder);
  const original = (path: string): Buffer => readFileSync(join(folder, path));
  const kinds = await candidatesIn(root, family);
  const counts = { renames: 0, complete: 0, refused: 0, "undo failed": 0, "name dictated": 0 };
  const errorsBefore = errorsIn(root);
  const trials: Trial[] = [];
  const [pick, drawn, pleat] = [picker(seed), new Set<string>(), openProject({ root })];
  while (counts.renames < count) {
    const candidates = kinds[counts.renames % kinds.length] ?? [];
    if (candidates.every(({ name }) => drawn.has(name)))
      throw new Error(`${folder} has too few names to draw`);
    const { target, name, home } = pick(candidates);
    // Two symbols of one name may be one family.
    if (drawn.size === drawn.add(name).size) continue;
    const rename = (also?: string[]) =>
      pleat
        .patch({
          patches: [{ action: "RENAME", target_node: target, value: `${name}Zq`, ...(also && { also }) }],
        })
        .catch((error: Error) => error);
    const result = await rename();
    // The compiler must agree that the name cannot change.
    if (result instanceof PleatError && DICTATED.test(result.message)) {
      const forced = await rename(result.details.also as string[]);
      const isDictated = !(forced instanceof Error) && errorsIn(root).length > errorsBefore.length;
      if (!(forced instanceof Error)) await pleat.undo({});
      if (isDictated) {
        counts["name dictated"]++;
        continue;
      }
    }
    if (result instanceof Error) {
      console.log(`refused ${target}: ${result.message}`);
      counts.refused++;
      counts.renames++;
      continue;
    }
    const paths = result.files.map(({ path }) => path);
    const edits = new Map(
      paths.map((path) => [
        path,
        editsBetween(original(path).toString(), readFileSync(join(root, path), "utf8")),
      ]),
    );
    await pleat.undo({});
    if (paths.some((path) => !original(path).equals(readFileSync(join(root, path))))) counts["undo failed"]++;
    const left = result.leftovers.filter(({ kind }) => kind !== "prose");
    if (left.some(({ reason }) => DICTATED.test(reason))) {
      counts["name dictated"]++;
      continue;
    }
    counts.renames++;
    if (left.length === 0) counts.complete++;
    else console.log(`in doubt ${target}: ${result.report.slice(0, 4).join("\n   ")}`);
    trials.push({ target, name, home, edits, left });
  }
  await pleat.close();

  const keyOf = ({ path, line }: CompilerError): string => `${path}:${line}`;
  const before = groupBy(errorsBefore, keyOf);
  const newErrors = (applied: Trial[]): CompilerError[] => {
    const edits = groupBy(
      applied.flatMap((trial) => [...trial.edits]),
      ([path]) => path,
    );
    for (const [path, all] of edits)
      writeFileSync(
        join(root, path),
        applyEdits(original(path).toString(), sortEdits(all.flatMap(([, each]) => each))),
      );
    const after = groupBy(errorsIn(root), keyOf);
    for (const path of edits.keys()) writeFileSync(join(root, path), original(path));
    return [...after].flatMap(([key, errors]) => errors.slice(before.get(key)?.length ?? 0));
  };
  const outcomes = { "errors on named lines": 0, "errors elsewhere too": 0, "errors after Complete": 0 };
  /** Together where that compiles; otherwise the suspects alone, or else each half. */
  const judge = (applied: Trial[]): void => {
    const errors = applied.length > 0 ? newErrors(applied) : [];
    if (errors.length === 0) return;
    if (applied.length === 1) {
      const [{ target, left }] = applied;
      const unnamed = errors.filter(
        (error) => !left.some(({ path, line }) => path === error.path && line === error.line),
      );
      outcomes[
        left.length === 0
          ? "errors after Complete"
          : unnamed.length > 0
            ? "errors elsewhere too"
            : "errors on named lines"
      ]++;
      console.log(`BROKEN ${target}: ${errors.length} errors, ${unnamed.length} not named`);
      for (const error of [...unnamed, ...errors].slice(0, 3))
        console.log(`   ${keyOf(error)} ${error.message.slice(0, 200)}`);
      return;
    }
    const suspects = applied.filter((trial) => errors.some((error) => concerns(error, trial)));
    const half = applied.length >> 1;
    const parts =
      suspects.length > 0
        ? [...suspects.map((each) => [each]), applied.filter((each) => !suspects.includes(each))]
        : [applied.slice(0, half), applied.slice(half)];
    parts.forEach(judge);
  };
  judge(trials);
  // A compiler that stops early would pass anything, so it must notice renames that are made in one file alone.
  const spread = trials.filter(({ edits }) => edits.size > 1);
  const control = newErrors(
    spread.map((trial) => ({
      ...trial,
      edits: new Map([...trial.edits].filter(([path]) => path === trial.home)),
    })),
  );
  const noticed = spread.filter((trial) => control.some((error) => concerns(error, trial)));
  const clean = trials.length - Object.values(outcomes).reduce((a, b) => a + b);
  return {
    project: basename(folder),
    ...counts,
    "no new error": clean,
    ...outcomes,
    "errors before": before.size,
    "half-renames noticed": `${noticed.length}/${spread.length}`,
  };
}
