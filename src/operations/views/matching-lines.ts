import picomatch from "picomatch";
import * as z from "zod";
import { isReadable } from "../../index/source-text.ts";
import { lineText } from "../../read/line-text.ts";
import { compileRegex } from "../../read/search/regex.ts";
import { MAX_MATCHES, scanFiles } from "../../read/search/scan.ts";
import { defineView } from "./view-operation.ts";

/** The lines that a regex matches, unranked, in the files that the glob matches at any depth. */
export const matchingLines = defineView(
  "matching-lines",
  { pattern: z.string().min(1).max(10_000), glob: z.string().min(1) },
  (view, { pattern, glob }) => {
    const matches = picomatch(`**/${glob.replace(/^\.\//, "")}`, { dot: true });
    const files = view.files.all.filter(({ path }) => matches(path));
    const found = scanFiles(view, files.filter(isReadable), compileRegex(pattern));
    return {
      lines: found.map(({ path, line, start }) => ({ path, line, text: lineText(view, path, line, start) })),
      is_cut: found.length >= MAX_MATCHES,
      not_searched: files.filter((file) => !isReadable(file)).map(({ path }) => path),
    };
  },
  ({ lines }) => lines.map(({ path }) => path),
);
