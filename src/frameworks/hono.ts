import type { Framework } from "./framework.ts";
import { VERB_CALLS, declareByVerb, mountArguments } from "./verbs.ts";

export const hono: Framework = {
  family: "javascript",
  sign: ["hono", /["']@?hono["'/]/],
  text: new RegExp(`Hono|\\.openapi\\(|${VERB_CALLS.source}`),

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, items } = call;
      const [first, second] = items;
      const route = { on, at: call, handler: items.at(-1) };
      if (/^(?:OpenAPI)?Hono$/.test(name)) site.router(call, { isRoot: true });
      else if (on && name === "basePath") site.group(call, flow.text(first));
      else if (on && name === "route" && second) mountArguments(site, call);
      else if (on && name === "on" && items.length > 2)
        for (const path of flow.texts(second)) site.route({ ...route, methods: site.methods(first), path });
      else if (on && name === "openapi" && second) {
        const config = flow.origins(first)[0]?.items[0];
        const [method, path] = [flow.field(config, "method"), flow.field(config, "path")];
        if (path)
          site.route({ ...route, handler: second, methods: site.methods(method), path: flow.text(path) });
      } else declareByVerb(site, call);
    }
  },
};
