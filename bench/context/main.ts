// Does one call show the code that a real fix changed? docs/context.md has the commands.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/collections.ts";
import { sha256 } from "../../src/base/hashes.ts";
import { compareText } from "../../src/base/paths.ts";
import { compareWithOthers } from "./compare.ts";
import { confirm } from "./confirm.ts";
import { outcomesOf, printOutcomes } from "./measure.ts";
import { snapshotTasks, takeSnapshots } from "./snapshots.ts";
import { STAGES, forgetFrom, stage, stagedTasks } from "./stages.ts";
import { type Task, tasksFromFile, tasksFromHistory } from "./tasks.ts";
import { train } from "./train.ts";

const WEIGHTS_FILE = new URL("../../src/context/ranking/weights.json", import.meta.url);

const {
  values,
  positionals: [verb, ...sources],
} = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: "string", default: "." },
    /** How many of each repository: for `collect`, of its latest fixes. */
    tasks: { type: "string" },
    /** The first stage to run anew. `none` goes on where a run stopped. */
    redo: { type: "string", default: "packets" },
  },
});

if (verb === "collect") {
  await takeSnapshots(
    sources.flatMap((path) =>
      path.endsWith(".jsonl")
        ? tasksFromFile(path, values.clones)
        : tasksFromHistory(path, Number(values.tasks ?? 30)),
    ),
  );
} else if (verb === "measure" || verb === "fit") {
  const first = STAGES.find((name) => name === values.redo);
  if (!first && values.redo !== "none") fail(`--redo takes ${STAGES.join(", ")} or none.`);
  // Without snapshots, what is forgotten could not be made again.
  if (first) collected();
  if (first) forgetFrom(first);
  const tasks = stagedTasks();
  if (tasks.length === 0) collected();
  const models = await train(tasks);
  if (verb === "fit") writeFileSync(WEIGHTS_FILE, `${JSON.stringify(models.whole, undefined, 2)}\n`);
  else {
    const outcomes = await stage("packets", tasks, async (each) =>
      (await outcomesOf(each, models.without(each.task.repository))).map((outcome) => ({
        ...outcome,
        text: "",
      })),
    );
    printOutcomes(new Map(tasks.map((task, at) => [task, outcomes[at] ?? []])));
  }
} else if (verb === "confirm") process.exitCode = Number(!(await confirm(sample())));
else if (verb === "compare") await compareWithOthers(sample());
else fail("Say collect, measure, fit, confirm or compare. See docs/context.md.");

function collected(): Task[] {
  const tasks = snapshotTasks();
  return tasks.length > 0 ? tasks : fail("There are no snapshots yet. Run collect first.");
}

/** Of each repository that is named, or of all, a few tasks chosen by their hashes. */
function sample(): Task[] {
  const named = collected().filter(
    ({ repository }) => sources.length === 0 || sources.some((name) => repository.endsWith(name)),
  );
  if (named.length === 0) fail(`No snapshots are of ${sources.join(", ")}.`);
  return [...groupBy(named, ({ repository }) => repository).values()].flatMap((group) =>
    group.sort((a, b) => compareText(sha256(a.id), sha256(b.id))).slice(0, Number(values.tasks ?? 2)),
  );
}

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}
