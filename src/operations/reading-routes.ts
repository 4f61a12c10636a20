import type { IndexView } from "../index/view.ts";
import type { Call } from "./operation.ts";

const MAY_NAME_ROUTE = /" *(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) +\//i;

/** Routes are read only for a call whose input may name one as a target. */
export function withRouteTargets(call: Call, input: unknown): Call {
  if (!MAY_NAME_ROUTE.test(JSON.stringify(input))) return call;
  const read = async (opening: Promise<IndexView>): Promise<IndexView> => {
    const [view, { applicationOf }] = await Promise.all([opening, import("../read/routes/application.ts")]);
    await applicationOf(view);
    return view;
  };
  return { ...call, view: () => read(call.view()), reindex: (paths) => read(call.reindex(paths)) };
}

/** The same view, with the edges that frameworks make. */
export async function seeingFrameworks(view: IndexView): Promise<IndexView> {
  return (await import("../read/routes/application.ts")).seeFrameworks(view);
}
