import * as z from "zod";
import type { Ladder } from "../../read/answer.ts";
import type { GraphResult } from "../../read/graph/graph.ts";
import type { RoutesResult } from "../../read/routes/list.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

/** Under `routes` it has only those fields. A union would break the programs that read `files`. */
type Result = Ladder<GraphResult & Partial<RoutesResult>>;

export const graph = defineOperation({
  name: "graph",
  summary: "Folded map of the project or a folder or file, most central symbols first.",
  effect: "read",
  input: z.strictObject({
    scope: z.string().optional().describe("Folder or file"),
    routes: z.boolean().optional(),
    level: z.int().min(0).max(4).default(2).describe("0 files, 1 names, 2 signatures, 3 docs, 4 effects"),
    since: z.int().min(0).optional().describe("Only changes after this version"),
    include_dependencies: z.boolean().optional(),
    include_fingerprints: z.boolean().optional(),
    target_node_hash: z.string().optional().describe("Centre on this target"),
    budget: budgetField,
  }),
  defaultBudget: 2000,

  async run(call, input): Promise<Result> {
    const [view, { graph: map }, { resolveTarget }, { missingFileError, projectPath }] = await Promise.all([
      call.view(),
      import("../../read/graph/graph.ts"),
      import("../../read/targets.ts"),
      import("../../read/paths.ts"),
    ]);
    const scope = input.scope ? projectPath(view, input.scope, call.cwd) : "";
    if (scope !== "" && !view.files.get(scope) && !view.files.hasDirectory(scope))
      throw missingFileError(view, scope);
    if (input.routes)
      return (await (await import("../../read/routes/list.ts")).listRoutes(view, scope)) as unknown as Result;
    return map(view, {
      scope,
      level: input.level,
      since: input.since,
      target:
        input.target_node_hash === undefined
          ? undefined
          : resolveTarget(view, input.target_node_hash, call.cwd),
      withDependencies: input.include_dependencies ?? false,
      withFingerprints: input.include_fingerprints ?? false,
    });
  },
});
