import { join, resolve } from "node:path";
import * as z from "zod";
import { plural } from "../../base/text.ts";
import { defineOperation } from "../operation.ts";
import { seeingFrameworks } from "../reading-routes.ts";

export const map = defineOperation({
  name: "map",
  summary: "Write a map of the project for people: one HTML file that works offline.",
  effect: "write",
  input: z.strictObject({
    out: z
      .string()
      .regex(/^[^\0]*\.html?$/i, "must end in .html")
      .optional()
      .describe("The file to write; default .pleat/map.html"),
    base: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("Git ref: also show what changed since, and what that reaches"),
  }),

  async run(call, { out, base }) {
    const [{ collect }, { mapDocument, writeMap }, { relativeToRoot }, { requireUnprotected }] =
      await Promise.all([
        import("../../map/collect.ts"),
        import("../../map/document.ts"),
        import("../../workspace/containment.ts"),
        import("../../edit/guards/paths.ts"),
      ]);
    const usual = join(call.stateDirectory.path, "map.html");
    const path = out === undefined ? usual : resolve(call.cwd ?? call.root, out);
    const inProject = path === usual ? undefined : relativeToRoot(call.root, path);
    if (inProject !== undefined) requireUnprotected(call.root, inProject);

    const view = await call.view().then(seeingFrameworks);
    const { routes } = await (await import("../../read/routes/application.ts")).applicationOf(view);
    const review =
      base === undefined
        ? undefined
        : await (await import("../../review/review.ts")).reviewChange(view, base);
    const { data, blocks } = collect(view, routes, review);
    const html = mapDocument(data, blocks);
    call.forbidRetry();
    writeMap(path, html, out !== undefined);

    const [files, symbols, bytes] = [
      data.files.length,
      data.nodes.length - data.files.length,
      Buffer.byteLength(html),
    ];
    const lines = [
      `Wrote ${path}: ${plural(files, "file")}, ${plural(symbols, "symbol")}, ${(bytes / 1e6).toFixed(1)} MB.`,
      "Open it in a browser. It holds the project's source, so share it as you would that.",
      ...(inProject === undefined
        ? []
        : ["Have git ignore it, or Pleat will take the names in it for possible uses."]),
    ];
    return { data: { path, files, symbols, bytes }, text: lines.join("\n") };
  },
});
