import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { PLEAT, RESIDENT, type Tool, median, milliseconds, peer, times, underGit } from "./timing.ts";

/** One for each round, so that no answer can come from having been given before. */
const QUESTIONS = [
  [
    "QuerySet.bulk_update",
    "QuerySet.bulk_update ignores the batch size when the database limits query parameters",
  ],
  ["Paginator.validate_number", "The paginator accepts a page number that is a float with a fraction"],
  ["BaseForm.add_error", "Form.add_error raises for a field that was removed in __init__"],
  ["URLResolver.resolve", "Resolving a URL loses the extra keyword arguments of a nested include"],
  ["SessionBase.cycle_key", "Cycling the session key drops the expiry date"],
  ["ModelAdmin.get_search_results", "Admin search returns duplicate rows across a many-to-many field"],
  ["MigrationExecutor.migration_plan", "The migration plan runs a squashed migration twice"],
  ["HttpResponseBase.set_cookie", "set_cookie rejects a timedelta as max_age"],
  ["Signal.send_robust", "send_robust does not log the errors of async receivers"],
];

const CORE = "src/internal/core.ts";
const NODE: Tool = { argv: [process.execPath], env: PLEAT.env };

type Measure = (tool: Tool, root: string, round: number) => number;

/** Whole CLI calls on indexed projects, process start included: with the resident engine, without, and the peer. */
export function measureCommands(): void {
  const codegraph = peer();
  const asking =
    (verb: string, part: (question: string[]) => string): Measure =>
    (tool, root, round) =>
      milliseconds(tool, [verb, part(QUESTIONS[round])], root);
  const [symbol, task] = [0, 1].map((at) => (question: string[]) => question[at]);
  const name = (question: string[]): string => symbol(question).split(".")[1];
  const sync = (root: string): number => milliseconds(codegraph, ["sync"], root);
  const expanding: [Measure, Measure] = [asking("expand", symbol), asking("node", symbol)];

  const onDjango = compare("django", codegraph, {
    "`expand` / `node`": expanding,
    "`search` / `query`": [asking("search", name), asking("query", name)],
    "`refs` / `callers`": [asking("refs", symbol), asking("callers", symbol)],
    "`context` / `explore`": [asking("context", task), asking("explore", task)],
    "After an edit: `expand` / `sync` and `node`": [
      (tool, root) => milliseconds(tool, ["expand", addFunction(root)], root),
      (tool, root) => {
        const added = addFunction(root);
        return sync(root) + milliseconds(tool, ["node", added], root);
      },
    ],
  });
  const withoutGit = compare(
    "django",
    codegraph,
    { "`expand` / `node`, without git": expanding },
    (root) => root,
  );
  const onEffect = compare("effect", undefined, {
    "A one-line `patch` in Effect": [
      (tool, root) => {
        const patch = { target_node: CORE, action: "REPLACE_TEXT", ...nextEdit(root) };
        return milliseconds(tool, ["patch", JSON.stringify(patch)], root);
      },
    ],
    "`hook` after such an edit": [
      (tool, root) => {
        const [file_path, edit] = [join(root, CORE), nextEdit(root)];
        writeFileSync(file_path, readFileSync(file_path, "utf8").replace(edit.old, edit.new));
        const tool_input = { file_path, old_string: edit.old, new_string: edit.new };
        return milliseconds(tool, ["hook"], root, JSON.stringify({ tool_name: "Edit", tool_input }));
      },
    ],
  });
  printTable([...onDjango, ...withoutGit, ...onEffect]);
}

/** Each way has a copy of its own, so that none finds another's edits. */
function compare(
  corpus: "django" | "effect",
  codegraph: Tool | undefined,
  calls: Record<string, [ours: Measure, theirs?: Measure]>,
  prepare = underGit,
): Record<string, string>[] {
  const indexed = (tool: Tool, verb: string): string => {
    const root = prepare(copyOfCorpus(corpus));
    milliseconds(tool, [verb], root);
    return root;
  };
  const [warm, cold] = [indexed(PLEAT, "index"), indexed(PLEAT, "index")];
  const theirRoot = codegraph && indexed(codegraph, "init");
  const rows = Object.entries(calls).map(([call, [ours, theirs]]) => {
    const rounds = QUESTIONS.map((_, round) => [
      milliseconds(NODE, ["-e", "0"], warm),
      ours(RESIDENT, warm, round),
      ours(PLEAT, cold, round),
      theirRoot && theirs ? theirs(codegraph, theirRoot, round) : NaN,
    ]);
    const [start, resident, alone, other] = [0, 1, 2, 3].map((way) =>
      median(rounds.map((round) => round[way])),
    );
    return {
      "Pleat / codegraph": call,
      "Pleat, ms": resident.toFixed(0),
      "A Node start, ms": start.toFixed(0),
      "Node starts": (resident / start).toFixed(1),
      "First of its kind, ms": rounds[0][1].toFixed(0),
      "Without the engine, ms": alone.toFixed(0),
      "codegraph, ms": theirs ? other.toFixed(0) : "",
      "As fast": theirs ? times(other / resident) : "",
    };
  });
  milliseconds(RESIDENT, ["stop"], warm);
  return rows;
}

let edits = 0;

function addFunction(root: string): string {
  const name = `added_${++edits}`;
  appendFileSync(join(root, "django/utils/text.py"), `\n\ndef ${name}(value):\n    return capfirst(value)\n`);
  return name;
}

/** Changes one line in a function's body, to a text that the file has never had. */
function nextEdit(root: string): { old: string; new: string } {
  const old = /const effect = new EffectPrimitive\(OpCodes\.OP_WITH_RUNTIME.*/.exec(
    readFileSync(join(root, CORE), "utf8"),
  );
  if (!old) throw new Error(`${CORE} no longer has the line that this benchmark edits.`);
  return {
    old: old[0],
    new: `const effect = new EffectPrimitive(OpCodes.OP_WITH_RUNTIME + "${++edits}") as any`,
  };
}
