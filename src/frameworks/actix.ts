import { ANY, type Framework, methodNamed } from "./framework.ts";

export const actix: Framework = {
  family: "rust",
  sign: ["actix", /\bactix_web\b/],
  text: /actix_web|\.(?:service|configure|route)\(|#\[(?:get|post|put|patch|delete)\(/,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, items, decorates } = call;
      const [first, second] = items;
      const method = methodNamed(name);
      if (decorates && (method ?? name === "route")) {
        const methods = method ? [method] : items.slice(1).flatMap((item) => methodNamed(item.name) ?? []);
        site.router(decorates, { keepsSlash: true });
        site.route({ on: decorates, methods, path: flow.text(first), at: call, handler: decorates });
      } else if (name === "new" && on?.name === "App") site.router(call, { isRoot: true, keepsSlash: true });
      else if ((name === "scope" || name === "resource") && first && (!on || on.name === "web"))
        site.router(call, { prefix: flow.text(first), keepsSlash: true });
      else if (name === "service" && first) site.mount({ parent: on, prefix: "", child: first });
      else if (name === "configure") site.plugIn(on, "", first);
      else if (name === "route" && on) {
        const chain = (second ?? first)?.chain ?? [];
        const handler = chain.find((each) => each.name === "to")?.items[0];
        const methods = [methodNamed(chain[0]?.name ?? "") ?? ANY];
        if (handler)
          site.route({
            on,
            methods,
            path: second ? flow.text(first) : "",
            at: call,
            handler,
            isEvident: true,
          });
      } else if (name === "to" && call.chain[0]?.name === "resource")
        site.route({ on, methods: [ANY], path: "", at: call, handler: first });
    }
  },
};
