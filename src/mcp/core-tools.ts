import * as z from "zod";
import { PleatError } from "../base/errors.ts";
import { answerTool } from "../daemon/tool-call.ts";
import type { Operation } from "../operations/operation.ts";
import { ALL_OPERATIONS } from "../operations/registry.ts";
import type { Projects } from "./projects.ts";
import type { Tool } from "./server.ts";
import { toolSchema } from "./tool-schema.ts";

const CORE = ["context", "search", "expand", "graph", "refs", "patch", "check", "diff"];

export const CORE_INSTRUCTIONS =
  "Use these tools instead of grep, file reads and edits. " +
  "Given names or text, search for all in one regex with bodies; if not, start with context. " +
  "Send all edits as one patch. A refactor needs no search, and Complete no second look. " +
  "A target is a name, Class.method, path#name, path:line, path:first-last or a path. " +
  "In another git worktree, pass its path as project.";

/** The project is looked for at each request, so a wrong root is reported there and not at the handshake. */
export function coreTools(projects: Projects, mayRun: boolean): Tool[] {
  const operations = CORE.flatMap(
    (name) => ALL_OPERATIONS.find((operation) => operation.name === name) ?? [],
  );
  return operations.map((operation) => toolOf(operation, projects, mayRun));
}

function toolOf(operation: Operation, projects: Projects, mayRun: boolean): Tool {
  const runsCode = mayRun && operation.runFields !== undefined;
  return {
    name: operation.name,
    description: operation.summary,
    inputSchema: toolSchema(operation.input.extend({ project: z.string().optional() }), [
      ...(operation.unlistedFields ?? []),
      ...(mayRun ? [] : (operation.runFields ?? [])),
    ]),
    annotations: { ...(operation.effect === "read" && { readOnlyHint: true }), openWorldHint: runsCode },
    call: async ({ project, ...input }, options) => {
      if (project && typeof project !== "string")
        throw new PleatError("INVALID_INPUT", `${operation.name}: "project" is the path of a folder.`);
      const engine = typeof project === "string" && project ? projects.named(project) : projects.own();
      return answerTool(engine, operation, input, options);
    },
  };
}
