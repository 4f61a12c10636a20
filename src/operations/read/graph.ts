import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

export const graph = defineOperation({
  name: "graph",
  summary: "Folded map of the project or a folder or file, most central symbols first.",
  effect: "read",
  input: z.strictObject({
    scope: z.string().optional().describe("Folder or file"),
    level: z.int().min(0).max(4).default(2).describe("0 files, 1 names, 2 signatures, 3 docs, 4 effects"),
    since: z.int().min(0).optional().describe("Only changes after this version"),
    include_dependencies: z.boolean().optional(),
    include_fingerprints: z.boolean().optional(),
    target_node_hash: z.string().optional().describe("Centre on this target"),
    budget: budgetField,
  }),
  defaultBudget: 2000,

  async run(call, input) {
    const [view, { graph: map }, { resolveTarget }, { missingFileError, projectPath }] = await Promise.all([
      call.view(),
      import("../../read/graph/graph.ts"),
      import("../../read/targets.ts"),
      import("../../read/paths.ts"),
    ]);
    const scope = input.scope ? projectPath(view, input.scope, call.cwd) : "";
    if (scope !== "" && !view.files.get(scope) && !view.files.hasDirectory(scope))
      throw missingFileError(view, scope);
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
