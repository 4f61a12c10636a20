import { PleatError } from "../base/errors.ts";
import { listed } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import { enclosingWorkTree } from "../workspace/root.ts";

const MAX_LISTED = 5;

/** In a folder that only holds repositories, every answer would be an empty one. */
export function requireOneProject(view: IndexView): IndexView {
  if (view.files.all.some(({ symbols }) => symbols > 0) || enclosingWorkTree(view.root)) return view;
  const nested = view.files.all.flatMap(({ path, reason }) =>
    reason === "another git work tree" ? path : [],
  );
  if (nested.length === 0) return view;
  throw new PleatError(
    "INVALID_INPUT",
    `${view.root} is a folder of repositories (${listed(nested, MAX_LISTED, ", ")}), and Pleat reads one at a time. ` +
      "Start it in one, or pass --project PATH. A server with --allow-root takes any of them as a call's project.",
  );
}
