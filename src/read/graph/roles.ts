import { getOrCreate } from "../../base/collections.ts";
import type { FileTable } from "../../index/file-table.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath } from "../../languages/registry.ts";
import { isDerived } from "../generated.ts";

/** In the order in which a newcomer wants them. `side` is examples, benchmarks and tooling; `derived` is generated or vendored. */
export const ROLES = ["source", "test", "side", "derived"] as const;
export type Role = (typeof ROLES)[number];

const TESTS = /(?:^|\/)(?:tests?|testdata|(?:__)?fixtures(?:__)?)\//;
const SIDE =
  /(?:^|\/)_?(?:bench(?:es|marks?)?|examples?|samples?|demos?|playgrounds?)\/|^(?:docs?|scripts|\.[^/]+)\//i;
const BUILT_OR_COPIED =
  /(?:^|\/)(?:_vendor|vendored|third-party)\/|\.(?:gen|generated|min|pb)\.\w+$|_pb2\.pyi?$/;

const known = new WeakMap<FileTable, Set<string>>();

export function roleOf(view: IndexView, path: string): Role {
  if (isDerived(path, "") || BUILT_OR_COPIED.test(path) || markedAsGenerated(view).has(path))
    return "derived";
  return roleByPlace(path);
}

export function roleByPlace(path: string): Exclude<Role, "derived"> {
  // Below a root of sources, `example` and `samples` are parts of package names.
  const outer = path.replace(/(?<=^|\/)src\/.*/, "");
  if (SIDE.test(outer)) return "side";
  return isTestPath(path) || TESTS.test(outer) ? "test" : "source";
}

function markedAsGenerated(view: IndexView): Set<string> {
  return getOrCreate(known, view.files, () => {
    const code = view.filesThatMayHold("generated").filter((file) => file.language && isReadable(file));
    return new Set(
      code.filter((file) => isDerived(file.path, view.textToScan(file).text)).map(({ path }) => path),
    );
  });
}
