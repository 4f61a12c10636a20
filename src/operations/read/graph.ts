import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import type { Overview } from "../../map/overview.ts";
import type { Ladder } from "../../read/answer.ts";
import type { GraphResult } from "../../read/graph/graph.ts";
import type { RoutesResult } from "../../read/routes/list.ts";
import type { Route } from "../../read/routes/route.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

/** Under `overview` or `routes` it has only those fields. A union would break the programs that read `files`. */
type Result = Ladder<GraphResult & Partial<Overview & RoutesResult>>;

export const graph = defineOperation({
  name: "graph",
  summary: "Folded map of the code, most central first.",
  effect: "read",
  input: z.strictObject({
    scope: z.string().optional().describe("Folder or file"),
    overview: z.boolean().optional(),
    routes: z.boolean().optional(),
    level: z.int().min(0).max(4).default(2).describe("0 files, 1 names, 2 signatures, 3 docs, 4 effects"),
    since: z.int().min(0).optional().describe("Only changes after this version"),
    include_dependencies: z.boolean().optional(),
    include_fingerprints: z.boolean().optional(),
    target_node_hash: z.string().optional().describe("Centre on this target"),
    budget: budgetField,
  }),
  defaultBudget: 2000,
  cli: {
    help: {
      scope: "Only this folder or file",
      overview: "Languages, packages, entry points and commands instead",
      routes: "HTTP routes and their handlers instead",
      include_dependencies: "Add each file's imports, and what each symbol uses",
      include_fingerprints: "Add content hashes",
    },
  },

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
    const isPlain = input.since === undefined && input.target_node_hash === undefined;
    const routesOf = async (): Promise<readonly Route[]> =>
      (await (await import("../../read/routes/application.ts")).applicationOf(view)).routes;
    if (input.overview) {
      if (!isPlain || input.routes)
        throw new PleatError("INVALID_INPUT", "graph: overview takes only a scope and a budget.");
      return (await import("../../map/overview.ts")).overview(view, scope, await routesOf()) as Result;
    }
    if (input.routes)
      return (await (await import("../../read/routes/list.ts")).listRoutes(view, scope)) as unknown as Result;
    return map(view, {
      scope,
      handlers: isPlain && scope === "" ? (await routesOf()).flatMap(({ symbol }) => symbol ?? []) : [],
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
