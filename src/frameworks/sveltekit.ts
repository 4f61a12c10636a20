import { declareExports, routeOfFile } from "./file-routes.ts";
import type { Framework } from "./framework.ts";

const FILE = /(?:^|\/)routes\/((?:[^/]+\/)*)\+(server|page|page\.server)\.(?:[jt]s|svelte)$/;

export const sveltekit: Framework = {
  family: "javascript",
  paths: FILE,

  read(script, site) {
    const { flow } = site;
    const [, folders = "", kind] = FILE.exec(script.path) ?? [];
    const path = routeOfFile(folders);
    if (kind === "server") return declareExports(site, script, path);
    const base = script.path.slice(0, script.path.lastIndexOf("+"));
    if (script.path.endsWith(".svelte")) {
      const [load] = ["server.ts", "server.js", "ts", "js"].flatMap(
        (ending) => flow.project.script(`${base}+page.${ending}`)?.valuesOf("load") ?? [],
      );
      site.route({ methods: ["GET"], path, at: script.top, handler: load, name: "page" });
    }
    for (const [name, handler] of flow.origins(script.valuesOf("actions")[0])[0]?.fields ?? []) {
      const whole = name === "default" ? path : `${path.replace(/(?<=.)\/$/, "")}?/${name}`;
      site.route({ methods: ["POST"], path: whole, at: handler, handler });
    }
  },
};
