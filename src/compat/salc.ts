import * as z from "zod";
import { PleatError, toPleatError } from "../base/errors.ts";
import { patchesField } from "../operations/edit/patch-input.ts";
import { expandAndPatch, patch, patchBatch, runPatchInput } from "../operations/edit/patch.ts";
import { budgetField } from "../operations/input.ts";
import type { Operation } from "../operations/operation.ts";
import { graph } from "../operations/read/graph.ts";
import { expandHandles, foldedSchema, withoutHandle } from "../operations/views/folded-schema.ts";
import {
  type ForeignTool,
  type Host,
  type RequestOptions,
  ToolFailure,
  type Toolset,
  defineTool,
} from "./tool.ts";

// Handles and inlined bodies make this view much longer than the core's map of the same symbols.
const GRAPH_BUDGET = 6000;
const OTHER_NAMES_OF_HASHES = ["node_hash", "hashes", "hash", "target_node", "targets"];

const onePatch = patchesField.element.out;
const { since, ...graphFields } = graph.input.omit({ overview: true, routes: true }).shape;

export function salcToolset(host: Host): Toolset {
  const send = async (operation: Operation, input: object, options: RequestOptions): Promise<string> =>
    (await host.project().invoke(operation, input, { ...options, format: "text" })).text;

  const patchTool = (
    name: string,
    description: string,
    input: z.ZodObject,
    operation: Operation,
  ): ForeignTool => ({
    name,
    description,
    input,
    effect: "write",
    call: (given, options) => send(operation, { patches: patchesIn(given) }, options),
  });

  const graphTool = defineTool({
    name: "salc_get_project_graph",
    description:
      "The project's symbols, folded to signatures. Each #BODY: or #DOC: handle expands with salc_expand_node_hash.",
    effect: "read",
    input: { ...graphFields, since_graph_version: since },
    run: ({ since_graph_version, budget = GRAPH_BUDGET, target_node_hash: target, ...rest }, options) =>
      send(
        foldedSchema,
        { ...rest, budget, since: since_graph_version, target_node_hash: target && withoutHandle(target) },
        options,
      ),
  });

  const expandTool = defineTool({
    name: "salc_expand_node_hash",
    description:
      "The current source behind handles. Each heading ends with the content hash that a patch needs.",
    effect: "read",
    input: {
      node_hashes: z.array(z.string()).min(1).describe("Handles, their 0x… part, or names"),
      budget: budgetField,
    },
    run: ({ node_hashes: targets, budget }, options) => send(expandHandles, { targets, budget }, options),
  });

  const tools: ForeignTool[] = [
    {
      ...graphTool,
      call: (given, options) => graphTool.call(renamed(given, ["since"], "since_graph_version"), options),
    },
    {
      ...expandTool,
      call: (given, options) =>
        expandTool.call(renamed(given, OTHER_NAMES_OF_HASHES, "node_hashes"), options),
    },
    patchTool(
      "salc_apply_ast_patch",
      "Apply one patch to a node that was expanded. UPDATE_FIELD takes field and value; REPLACE_TEXT takes old and new; the others take value.",
      onePatch,
      expandedFirst(patch),
    ),
    patchTool(
      "salc_apply_ast_patch_batch",
      "Apply several patches, all or none.",
      z.object({ patches: patchesField }),
      expandedFirst(patchBatch),
    ),
    patchTool(
      "salc_expand_and_patch",
      "Show a node and patch it in one call, with no earlier expand and no hash.",
      onePatch,
      expandAndPatch,
    ),
  ];
  return {
    instructions:
      "Orient with salc_get_project_graph, read with salc_expand_node_hash, and edit with salc_apply_ast_patch.",
    tools: tools.map((tool) => ({
      ...tool,
      call: async (given, options) => {
        try {
          return await tool.call(given, options);
        } catch (error) {
          throw structured(toPleatError(error));
        }
      },
    })),
  };
}

/** SALC's rule: a node is expanded before any patch that does not quote it. */
function expandedFirst(operation: typeof patch): typeof patch {
  return { ...operation, run: (call, input) => runPatchInput(call, input, "unquoted") };
}

function fieldsOf(given: unknown): Record<string, unknown> {
  return typeof given === "object" && given !== null ? { ...given } : {};
}

/** SALC's argument names are not on record, so the likely ones all work. */
function renamed(given: unknown, others: readonly string[], name: string): Record<string, unknown> {
  const fields = fieldsOf(given);
  return {
    ...fields,
    [name]: [name, ...others].map((each) => fields[each]).find((value) => value !== undefined),
  };
}

/** A patch's fields may stand alone, under `patch`, or in a list under `patches`. */
function patchesIn(given: unknown): unknown {
  const fields = fieldsOf(given);
  const { patches, patch: one, ...rest } = fields;
  const listed = patches ?? one;
  if (listed !== undefined && Object.keys(rest).length > 0)
    throw new PleatError("INVALID_INPUT", `A list of patches takes no "${Object.keys(rest)[0]}" beside it.`);
  if (typeof listed === "string") return listed;
  return [listed ?? rest].flat().map((each) => {
    const { target_node: target } = fieldsOf(each);
    return typeof target === "string" ? { ...each, target_node: withoutHandle(target) } : each;
  });
}

function structured(error: PleatError): ToolFailure {
  // The rest of this message is the source, which its fields hold too.
  const message = error.code === "NODE_NOT_GROUNDED" ? error.message.split("\n")[0] : error.message;
  return new ToolFailure(JSON.stringify({ error: { code: error.code, message, ...error.details } }));
}
