import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { fitToBudget } from "../../read/budget.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

const BUDGET_FOR_LINES = 800;

export const search = defineOperation({
  name: "search",
  summary: "Find a name, text, regex or file name; hits are grouped by symbol, definitions first.",
  effect: "read",
  input: z.strictObject({
    query: z.string().min(1).max(10_000).optional(),
    regex: z.boolean().optional(),
    // Clients were told that this is one text, and may check it, so a list can be written with commas too.
    in: (z.array(z.string().min(1)) as z.ZodType<string[], string | string[]>)
      .optional()
      .meta({ type: "string", items: undefined, description: "Globs or folders: src,*.md,!tests" }),
    ignore_case: z.boolean().optional(),
    word_regexp: z.boolean().optional(),
    context: z.int().min(0).max(1000).optional().describe("Lines around"),
    bodies: z.boolean().optional().describe("Enclosing symbols whole, ready to patch"),
    files: z.boolean().optional().describe("Only paths"),
    dependency: z.string().min(1).optional().describe("Search this package"),
    budget: budgetField,
  }),
  defaultBudget: 2400,
  cli: {
    positional: ["query"],
    letters: { ignore_case: "i", word_regexp: "w", context: "C", files: "l", in: "g" },
    help: {
      query: "A name, a text or part of a file's name",
      regex: "The query is a regular expression",
      ignore_case: "Match upper and lower case alike",
      word_regexp: "Match whole words only",
      context: "Lines to show around each hit",
      bodies: "Show the enclosing symbols whole, ready to patch",
      files: "List only the paths",
      dependency: "Search this installed package instead",
      budget: "The most tokens for the reply; default 800, or 2400 with --bodies or --context",
    },
  },

  async run(call, { query = "", context = 0, bodies, files, dependency, ...input }) {
    if (query === "" && !files) throw new PleatError("INVALID_INPUT", 'search: "query" is required.');
    if (files && (bodies || context > 0))
      throw new PleatError(
        "INVALID_INPUT",
        'search: "files" gives only paths. Leave out "bodies" and "context".',
      );
    const [view, { search: find }] = await Promise.all([call.view(), import("../../read/search/search.ts")]);
    const scopesIn = (given: string): string[] =>
      view.files.get(given) || view.files.hasDirectory(given)
        ? [given]
        : given.split(/,\s*(?![^{]*\})/).filter(Boolean);
    const request = {
      query,
      isRegex: input.regex ?? false,
      ignoresCase: input.ignore_case ?? false,
      isWord: input.word_regexp ?? false,
      within: input.in?.flatMap(scopesIn) ?? [],
      cwd: call.cwd,
      context,
      shows: files ? "files" : bodies ? "bodies" : "lines",
      budget: call.budget,
    } as const;
    const ladder =
      dependency === undefined
        ? find(view, request)
        : await (await import("../../read/search/dependency.ts")).searchDependency(view, dependency, request);
    const wantsSource = bodies || context > 0 || input.budget !== undefined || call.budget === undefined;
    return wantsSource ? ladder : fitToBudget(ladder, BUDGET_FOR_LINES, call.format);
  },
});
