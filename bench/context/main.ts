// Does one call show the code that a real fix changed?
//   npm run bench:context -- TASKS.jsonl --clones FOLDER   rows of SWE-bench, at 6,000 tokens
//   npm run bench:context -- REPOSITORY...                 their latest fix commits, at 2,000 tokens
import { parseArgs } from "node:util";
import { withView } from "../support/view.ts";
import { checkOutEach } from "./checkouts.ts";
import { type Walk, compare } from "./compare.ts";
import { tasksFromFile, tasksFromHistory } from "./tasks.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: "string", default: "." },
    budget: { type: "string" },
    /** Of each repository. */
    commits: { type: "string", default: "30" },
    /** Gives codegraph only this many tasks of each kind, chosen by their hashes. */
    "peer-tasks": { type: "string", default: "Infinity" },
    /** Also fits the weights, without each repository and without each signal. */
    fit: { type: "boolean", default: false },
  },
});
if (positionals.length === 0) {
  console.error("Name a task file (with --clones FOLDER), or git repositories. See docs/context.md.");
  process.exit(2);
}

const budgetOr = (usual: number): number => Number(values.budget ?? usual);
const isTaskFile = (path: string): boolean => path.endsWith(".jsonl");
const suites = [
  {
    name: "issues",
    budget: budgetOr(6000),
    tasks: positionals.filter(isTaskFile).flatMap((file) => tasksFromFile(file, values.clones)),
  },
  {
    name: "commits",
    budget: budgetOr(2000),
    tasks: positionals
      .filter((path) => !isTaskFile(path))
      .flatMap((path) => tasksFromHistory(path, Number(values.commits))),
  },
];

const walk: Walk = async (tasks, visit) => {
  for (const [task, root] of checkOutEach(tasks, "pleat")) {
    console.error(task.id);
    await withView(root, (view) => visit(task, view).then(() => task.id));
  }
};
await compare(
  suites.filter(({ tasks }) => tasks.length > 0),
  walk,
  { peerTasks: Number(values["peer-tasks"]), fit: values.fit },
);
