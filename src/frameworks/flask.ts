import type { Code } from "./code/code.ts";
import { type Framework, METHODS, methodNamed } from "./framework.ts";
import type { Site } from "./site.ts";

export const flask: Framework = {
  family: "python",
  sign: ["flask", /^\s*(?:from|import) flask/m],
  text: /Flask\(|Blueprint\(|Api\(|register_blueprint|add_url_rule|add_resource|@[\w.]+\.(?:route|get|post|put|patch|delete)\(/,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, decorates, items } = call;
      const [first] = items;
      const prefix = call.fields.get("url_prefix");
      if (name === "Flask" || name === "Blueprint")
        site.router(call, { prefix: flow.text(prefix), isRoot: name === "Flask", keepsSlash: true });
      if (name === "Api") {
        site.router(call, { prefix: flow.text(call.fields.get("prefix")), keepsSlash: true });
        if (first) site.mount({ parent: first, prefix: "", child: call });
      }
      if (!on) continue;
      if (name === "register_blueprint" && first)
        site.mount({ parent: on, prefix: flow.text(prefix), child: first, replaces: prefix !== undefined });
      else if (name === "add_resource") for (const rule of items.slice(1)) declare(site, call, rule, first);
      else if (name === "add_url_rule")
        declare(site, call, call.argument(0, "rule"), call.argument(2, "view_func"));
      else if (decorates && (name === "route" || methodNamed(name)))
        declare(site, call, call.argument(0, "rule"), decorates);
    }
  },
};

function declare(site: Site, at: Code, rule: Code | undefined, view: Code | undefined): void {
  const { flow } = site;
  const path = flow.text(rule);
  const route = { on: at.of, path, at, isEvident: path.startsWith("/") };
  const listed = at.fields.get("methods");
  const methods = site.methods(listed, methodNamed(at.name) ?? "GET");
  const type = flow
    .origins(view)
    .flatMap((each) => (each.name === "as_view" ? flow.origins(each.of) : each))
    .find(({ is }) => is === "class");
  const answered = METHODS.flatMap((method) => {
    const handler = flow.method(type, method.toLowerCase());
    return handler && (!listed || methods.includes(method)) ? { methods: [method], handler } : [];
  });
  for (const each of answered.length > 0 ? answered : [{ methods, handler: view }])
    site.route({ ...route, ...each });
}
