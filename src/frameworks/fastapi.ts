import { type Framework, methodNamed } from "./framework.ts";

export const fastapi: Framework = {
  family: "python",
  sign: ["fastapi", /^\s*(?:from|import) fastapi\b/m],
  text: /FastAPI|APIRouter|include_router|add_api_route|\.mount\(|@[\w.]+\.(?:get|post|put|patch|delete|head|options|api_route|websocket)\(/,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, decorates } = call;
      const prefix = (): string => flow.text(call.fields.get("prefix"));
      if (/^FastAPI$|APIRouter$/.test(name))
        site.router(call, { prefix: prefix(), isRoot: name === "FastAPI", keepsSlash: true });
      if (!on) continue;
      const child = name === "include_router" ? call.argument(0, "router") : call.argument(1, "app");
      if (child && name === "include_router") site.mount({ parent: on, prefix: prefix(), child });
      if (child && name === "mount")
        site.mount({ parent: on, prefix: flow.text(call.argument(0, "path")), child });

      const method = name === "websocket" ? "GET" : methodNamed(name);
      if (!(decorates && method) && !/^(?:add_)?api_route$/.test(name)) continue;
      const path = flow.text(call.argument(0, "path"));
      site.route({
        on,
        methods: method ? [method] : site.methods(call.fields.get("methods"), "GET"),
        path,
        at: call,
        handler: decorates ?? call.argument(1, "endpoint"),
        isEvident: path.startsWith("/"),
      });
    }
  },
};
