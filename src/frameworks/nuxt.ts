import { dependsOn, routeOfFile } from "./file-routes.ts";
import { ANY, type Framework, methodNamed } from "./framework.ts";

const HANDLER =
  /(?:^|\/)server\/(?:routes\/|(?=api\/))(.+?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/;
const PAGE = /(?:^|\/)pages\/(.+)\.vue$/;

export const nuxt: Framework = {
  family: "javascript",
  paths: new RegExp(`${HANDLER.source}|${PAGE.source}`),

  read(script, site) {
    const { exported: handler, top } = script;
    const [, stem, method = ANY] = HANDLER.exec(script.path) ?? [];
    const page = PAGE.exec(script.path)?.[1];
    const isNuxt = dependsOn(site, script, "nuxt") || handler?.name.endsWith("ventHandler") === true;
    if (isNuxt && stem !== undefined && handler)
      site.route({ methods: [methodNamed(method) ?? ANY], path: routeOfFile(stem), at: handler, handler });
    else if (isNuxt && page !== undefined)
      site.route({ methods: ["GET"], path: routeOfFile(page), at: top, handler: undefined, name: "page" });
  },
};
