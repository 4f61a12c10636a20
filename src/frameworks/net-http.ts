// Go's own router, and gorilla/mux, which has the same calls.
import type { Code } from "./code/code.ts";
import { ANY, type Framework } from "./framework.ts";

export const netHttp: Framework = {
  family: "go",
  sign: ["Handle", /\.Handle(?:Func)?\(/],
  text: /\.Handle(?:Func)?\(|NewServeMux|mux\.NewRouter|\.Subrouter\(/,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of, items } = call;
      const [pattern, handler] = items;
      if (name === "NewServeMux" || call.callee?.source === "mux.NewRouter")
        site.router(call, { isRoot: true, keepsSlash: true });
      else if (name === "PathPrefix") site.group(call, flow.text(pattern));
      if (!/^Handle(?:Func)?$/.test(name) || !of || !handler || items.length > 2) continue;
      const [, method, path = ""] = /^(?:([A-Z]+)\s+)?(.*?)(?:\{\$\})?$/s.exec(flow.text(pattern)) ?? [];
      if (of.source === "http") site.router(of, { isRoot: true, keepsSlash: true });
      // A router that is a handler sees the whole path, unless a prefix is stripped.
      const stripped = [handler, ...handler.items].find((each) => each.name === "StripPrefix");
      site.mount({ parent: of, prefix: flow.text(stripped?.items[0]), child: handler, mayBeWrapped: true });
      const methods = method ? [method] : limitsOn(call).flatMap((limit) => site.methods(limit));
      const route = { on: of, path, at: call, handler, isEvident: path.startsWith("/") };
      site.route({ ...route, methods: methods.length > 0 ? methods : [ANY] });
    }
  },
};

function limitsOn({ next }: Code): Code[] {
  return !next ? [] : next.name === "Methods" ? next.items : limitsOn(next);
}
