import type { Code } from "./code/code.ts";
import { HOLE } from "./code/flow.ts";
import { ANY, type Framework, methodNamed } from "./framework.ts";
import { type Site, joinPaths } from "./site.ts";

const MINIMAL = /\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group)\(/;
const ATTRIBUTE = /\[(?:.*, *)?(?:Http(?:Get|Post|Put|Patch|Delete)|Route)\b/;

export const minimalApis: Framework = {
  family: "csharp",
  sign: ["Map", MINIMAL],
  text: new RegExp(`${MINIMAL.source}|WebApplication\\.Create`),

  read({ calls }, site) {
    for (const call of calls) {
      const { name, of: on, items } = call;
      const method = name.startsWith("Map") ? methodNamed(name.slice(3)) : undefined;
      if (on?.name === "WebApplication" && name.startsWith("Create")) site.router(call, { isRoot: true });
      else if (name === "MapGroup") site.group(call, site.flow.text(items[0]));
      else if (on && items.length > 1 && (method ?? name === "MapMethods")) {
        const methods = method ? [method] : site.methods(items[1]);
        site.route({
          on,
          methods,
          path: site.flow.text(items[0]),
          at: call,
          handler: items.at(-1),
          isEvident: true,
        });
      }
    }
  },
};

export const controllers: Framework = {
  family: "csharp",
  sign: ["Controller", ATTRIBUTE],
  text: ATTRIBUTE,

  read({ classes }, site) {
    for (const type of classes) {
      if (/\babstract\b/.test(type.script.text.slice(type.start, type.nameStart))) continue;
      const lineage = site.flow.lineage(type);
      const bases = lineage.map((each) => templatesOf(site, each)).find((found) => found.length > 0);
      const area = site.flow.text(lineage.map((each) => each.decorator("Area")).find(Boolean)?.items[0]);
      for (const handler of lineage.flatMap(({ methods }) => methods)) {
        const routes = templatesOf(site, handler);
        const verbs = handler.decorators.flatMap((at) => {
          const method = at.name.startsWith("Http") ? methodNamed(at.name.slice(4)) : undefined;
          return method ? { at, method, given: at.argument(0, "template") } : [];
        });
        const any = routes.length > 0 ? [{ at: handler, method: ANY, given: undefined }] : [];
        const tokens: Record<string, string> = {
          controller: type.name.replace(/Controller$/, ""),
          action: handler.name.replace(/Async$/, ""),
          area,
        };
        for (const { at, method, given } of verbs.length > 0 ? verbs : any) {
          const isNamedOnly =
            given?.is === "text" && /=\s*.$/.test(at.script.text.slice(at.start, given.start));
          const owns = given && !isNamedOnly ? [site.flow.text(given)] : routes.length > 0 ? routes : [""];
          // With no template at all, the application's conventional route decides.
          const paths = owns.flatMap((own) =>
            /^~?\//.test(own)
              ? own.replace("~", "")
              : (bases ?? [own === "" ? `${HOLE}/[controller]/[action]` : ""]).map((base) =>
                  joinPaths(base, own),
                ),
          );
          for (const path of paths) {
            const whole = path.replace(/\[(\w+)\]/g, (token, name: string) => tokens[name] ?? token);
            site.route({ methods: [method], path: whole, at, handler });
          }
        }
      }
    }
  },
};

function templatesOf({ flow }: Site, { decorators }: Code): string[] {
  return decorators
    .filter(({ name }) => name === "Route")
    .map((route) => flow.text(route.argument(0, "template")));
}
