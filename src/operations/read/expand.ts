import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { languageOfPath } from "../../languages/registry.ts";
import type { ExpandedNode } from "../../read/expand.ts";
import type { Target } from "../../read/targets.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

const MAX_WARMED_FILES = 20;
/** One target that fails in these ways does not cost the others. */
const SURVIVABLE = ["TARGET_NOT_FOUND", "AMBIGUOUS_TARGET"];
/** A module and a member of it, as in `pandas.read_csv` or `net/http.Get`. A bare name is always the project's. */
const LIBRARY_NAME = /^(?:node:)?[\w@$][\w@$./-]*\.[\w$]+$/;

export const expand = defineOperation({
  name: "expand",
  summary: "Exact source of symbols, line ranges or files, with the hash that a patch needs.",
  effect: "read",
  input: z.strictObject({
    targets: z.array(z.string()).min(1),
    around: z.string().min(1).optional().describe("Fold lines far from this text"),
    budget: budgetField,
  }),
  defaultBudget: 6000,
  cli: {
    positional: ["targets"],
    help: {
      targets: "A name, path#name, path:10-40, path or id",
    },
  },

  async run(call, input) {
    const { maxBatchSize } = call.config;
    if (input.targets.length > maxBatchSize) {
      throw new PleatError(
        "BATCH_TOO_LARGE",
        `${input.targets.length} targets are over maxBatchSize (${maxBatchSize}). Ask in parts.`,
      );
    }
    const [view, { expand: show, withFailures }, { resolveTarget }, { outgoingLinks }] = await Promise.all([
      call.view(),
      import("../../read/expand.ts"),
      import("../../read/targets.ts"),
      import("../../read/refs/edges.ts"),
    ]);
    const targets: Target[] = [];
    const libraryNodes: ExpandedNode[] = [];
    const failures: [string, PleatError][] = [];
    const find = async (target: string): Promise<unknown> => {
      try {
        return targets.push(resolveTarget(view, target, call.cwd));
      } catch (error) {
        const isNotFound = error instanceof PleatError && error.code === "TARGET_NOT_FOUND";
        if (!isNotFound || !LIBRARY_NAME.test(target) || languageOfPath(target)) throw error;
        if (view.symbolsNamed(target.split(".")[0] ?? "").some(({ parent }) => parent < 0)) throw error;
        const { expandLibraryTarget } = await import("../../check/library-expansion.ts");
        return libraryNodes.push(await expandLibraryTarget(view, target, error));
      }
    };
    for (const target of new Set(input.targets)) {
      await find(target).catch((error: unknown) => {
        if (!(error instanceof PleatError) || !SURVIVABLE.includes(error.code)) throw error;
        failures.push([target, error]);
      });
    }
    if (failures[0] && targets.length + libraryNodes.length === 0) throw failures[0][1];
    // What a symbol calls is the likeliest next request.
    call.whenIdle((idle) => {
      const calls = targets.flatMap((target) =>
        target.is === "symbol" ? outgoingLinks(idle, target.symbol) : [],
      );
      const paths = new Set(calls.flatMap(({ isCall, target }) => (isCall && target ? target.path : [])));
      for (const path of [...paths].slice(0, MAX_WARMED_FILES)) idle.outline(path);
    });
    const own = targets.length > 0 ? show(view, targets, input.around) : undefined;
    if (own && libraryNodes.length === 0) return withFailures(own, failures);
    const { withLibraryNodes } = await import("../../check/library-expansion.ts");
    return withFailures(withLibraryNodes(own, libraryNodes), failures);
  },
});
