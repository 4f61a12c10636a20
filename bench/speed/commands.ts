import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { PLEAT, median, milliseconds, peer, times, underGit } from "./timing.ts";

const ROUNDS = 9;
const TASK = "QuerySet.bulk_update ignores the batch size when the database limits query parameters";

/** Whole CLI calls on an indexed Django, process start included. */
export function measureCommands(): void {
  const root = underGit(copyOfCorpus("django"));
  const codegraph = peer();
  const ours = (...args: string[]) => milliseconds(PLEAT, args, root);
  const theirs = (...args: string[]) => milliseconds(codegraph, args, root);
  ours("index");
  theirs("init");
  let edits = 0;
  const edit = (): string => {
    appendFileSync(
      join(root, "django/utils/text.py"),
      `\n\ndef added_${++edits}(value):\n    return capfirst(value)\n`,
    );
    return `added_${edits}`;
  };
  const pairs: Record<string, () => number[]> = {
    "`expand` / `node`": () => [
      ours("expand", "QuerySet.bulk_update"),
      theirs("node", "QuerySet.bulk_update"),
    ],
    "`context` / `explore`": () => [ours("context", TASK), theirs("explore", TASK)],
    "After an edit: `expand` / `sync` and `node`": () => {
      const name = edit();
      return [ours("expand", name), theirs("sync") + theirs("node", name)];
    },
  };
  printTable(
    Object.entries(pairs).map(([call, measure]) => {
      const rounds = Array.from({ length: ROUNDS }, measure);
      const [pleat, other] = [0, 1].map((tool) => median(rounds.map((round) => round[tool])));
      return {
        "Pleat / codegraph": call,
        "Pleat, ms": pleat.toFixed(0),
        "codegraph, ms": other.toFixed(0),
        "As fast": times(other / pleat),
      };
    }),
  );
}
