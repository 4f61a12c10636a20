import { declareExports, dependsOn, routeOfFile } from "./file-routes.ts";
import { ANY, type Framework } from "./framework.ts";

const IN_APP = /(?:^|\/)app\/((?:[^_/][^/]*\/)*)(route|page)\.[jt]sx?$/;
const IN_PAGES = /(?:^|\/)pages\/((?:[^/]+\/)*[^_/][^/]*)\.[jt]sx?$/;

export const next: Framework = {
  family: "javascript",
  paths: new RegExp(`${IN_APP.source}|${IN_PAGES.source}`),

  read(script, site) {
    const [, folders, kind] = IN_APP.exec(script.path) ?? [];
    const stem = folders ?? IN_PAGES.exec(script.path)?.[1] ?? "";
    // A folder such as `(.)photo` shows another route's page in place.
    if (stem.includes("(.")) return;
    // A `@slot` is a part of its parent's page.
    const path = routeOfFile(stem.replace(/(?<=^|\/)@[^/]+\//g, ""));
    const { exported: handler } = script;
    const isApi = folders === undefined && stem.startsWith("api/");
    if (kind === "route") declareExports(site, script, path);
    else if (handler && (isApi || dependsOn(site, script, "next")))
      site.route({ methods: [isApi ? ANY : "GET"], path, at: handler, handler });
  },
};
