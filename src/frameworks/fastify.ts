import { directoryOf, joinPath } from "../base/paths.ts";
import type { Code } from "./code/code.ts";
import type { Framework } from "./framework.ts";
import { type Site, joinPaths } from "./site.ts";
import { VERB_CALLS, declareByVerb } from "./verbs.ts";

export const fastify: Framework = {
  family: "javascript",
  sign: ["fastify", /["']@?fastify["'/-]/],
  text: new RegExp(`["']fastify["']|${VERB_CALLS.source}`),

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, items, callee } = call;
      const [first, options] = items;
      if ((/^fastify$/i.test(name) && !on) || /^require\(.fastify.\)$/.test(callee?.source ?? ""))
        site.router(call, { isRoot: true });
      else if (on && name === "register") {
        site.plugIn(on, flow.text(flow.field(options, "prefix")), first);
        // A plug-in that fastify-plugin wraps shares its parent's context, and ignores a prefix.
        for (const wrapper of flow.origins(first))
          if (/^(?:fp|fastifyPlugin)$/.test(wrapper.name)) site.plugIn(on, "", wrapper.items[0]);
        if (/autoload/i.test(first?.source ?? "")) autoload(site, call, options);
      } else if (on && name === "route") {
        const path = flow.field(first, "url") ?? flow.field(first, "path");
        const [methods, handler] = [site.methods(flow.field(first, "method")), flow.field(first, "handler")];
        if (path && handler)
          site.route({ on, methods, path: flow.text(path), at: call, handler, isEvident: true });
      } else declareByVerb(site, call);
    }
  },
};

/** Each file of a folder is a plug-in, under the names of the folders that lead to it. */
function autoload(site: Site, call: Code, options: Code | undefined): void {
  const { flow } = site;
  const parts = flow.origins(flow.field(options, "dir"))[0]?.items.slice(1) ?? [];
  const folder = joinPath(directoryOf(call.script.path), ...parts.map((part) => flow.text(part)));
  const prefix = flow.text(flow.field(flow.field(options, "options"), "prefix"));
  const namesFolders = flow.field(options, "dirNameRoutePrefix")?.source !== "false";
  for (const path of parts.length > 0 ? flow.project.paths : []) {
    const script = path.startsWith(`${folder}/`) ? flow.project.script(path) : undefined;
    if (!script) continue;
    const [own] = script.valuesOf("autoPrefix");
    const folders = namesFolders ? directoryOf(path).slice(folder?.length).replaceAll("/_", "/:") : "";
    site.plugIn(call.of, joinPaths(prefix, own ? flow.text(own) : folders), script.exported);
  }
}
