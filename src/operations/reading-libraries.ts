import type { IndexView } from "../index/view.ts";
import type { Call } from "./operation.ts";

/** The same call, in whose views a use that the project alone leaves possible is followed into the libraries. */
export function readingLibraries(call: Call, { isKept } = { isKept: false }): Call {
  const opened = async (view: Promise<IndexView>): Promise<IndexView> => {
    const [own, { withKeptLibraries, withLibraries }] = await Promise.all([
      view,
      import("../libraries/environments.ts"),
    ]);
    return isKept ? withKeptLibraries(own) : withLibraries(own);
  };
  let view: Promise<IndexView> | undefined;
  return {
    ...call,
    view: () => (view ??= opened(call.view())),
    reindex: (paths) => (view = opened(call.reindex(paths))),
  };
}
