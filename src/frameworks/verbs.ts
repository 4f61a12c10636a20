// `router.get("/path", ...middleware, handler)`, which most routers for JavaScript share.
import type { Code } from "./code/code.ts";
import { HOLE } from "./code/flow.ts";
import { methodNamed } from "./framework.ts";
import type { Site } from "./site.ts";

/** For a file that may hold such a call, or put a router to use. */
export const VERB_CALLS = /\.(?:get|post|put|patch|delete|all|use|route|register|on)\s*[(<]|require\(.*\)\(/;

export function declareByVerb(site: Site, call: Code): void {
  const { flow } = site;
  const { name, of: on, items } = call;
  const method = name === name.toLowerCase() ? methodNamed(name) : undefined;
  const last = items.at(-1);
  if (!method || !on || !last) return;
  // After `route("/path")`, a verb takes only handlers.
  const isPathless = call.chain.some((each) => each.name === "route" && each.items.length === 1);
  if (!isPathless && items.length < 2) return;
  const handler = flow.field(last, "handler") ?? flow.items(last).at(-1);
  const isEvident =
    /(?:app|router|server|fastify|instance)$/i.test(call.chain[0]?.of?.name ?? "") &&
    flow.origins(handler).some(({ is }) => is === "function");
  for (const path of isPathless ? [""] : flow.texts(items[0])) {
    const route = { on, methods: [method], path, at: call, handler };
    if (isPathless || /^[/*]/.test(path) || path === "") site.route({ ...route, isEvident });
    else if (path.startsWith(HOLE) || path.startsWith(":") || isEvident) site.route(route);
  }
}

/** Mounts the routers among the arguments of `use("/prefix", ...middleware, router)`. */
export function mountArguments(site: Site, call: Code): void {
  for (const items of site.flow.argumentLists(call)) mountOn(site, call.of, items);
}

function mountOn(site: Site, parent: Code | undefined, items: readonly Code[]): void {
  const [first, ...rest] = items;
  const origins = site.flow.items(first).flatMap((item) => site.flow.origins(item));
  // Of what comes from elsewhere, a member is most likely a setting, and anything else middleware.
  const hasPrefix = rest.length > 0 && origins.some(({ is }) => !/^(?:call|function|name)$/.test(is));
  for (const prefix of hasPrefix ? site.flow.texts(first) : [""])
    for (const child of hasPrefix ? rest : items) site.mount({ parent, prefix, child });
}
