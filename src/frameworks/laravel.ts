import { directoryOf, joinPath } from "../base/paths.ts";
import type { Code } from "./code/code.ts";
import { type Framework, methodNamed } from "./framework.ts";
import { singular } from "./resources.ts";
import { type Site, joinPaths } from "./site.ts";

/** Each action of a resource: its methods, whether it is of one member, and the end of its path. */
const ACTIONS = {
  index: [["GET"], false, ""],
  create: [["GET"], false, "create"],
  store: [["POST"], false, ""],
  show: [["GET"], true, ""],
  edit: [["GET"], true, "edit"],
  update: [["PUT", "PATCH"], true, ""],
  destroy: [["DELETE"], true, ""],
} as const;

export const laravel: Framework = {
  family: "php",
  paths: /(?:^|\/)routes\/.*\.php$|RouteServiceProvider\.php$/,
  text: /Route::|\$router->/,

  read(script, site) {
    const { flow } = site;
    // A file or a closure is the router of the routes in it.
    const isApi = script.path.endsWith("routes/api.php");
    site.router(script.top, {
      isRoot: isApi || script.path.endsWith("routes/web.php"),
      prefix: isApi ? "api" : "",
    });
    for (const each of script.definitions)
      site.router(each, { isRoot: script.path.endsWith("Provider.php") });
    for (const [, name] of script.text.matchAll(
      /^(?:require|include)\w*[ (]+__DIR__\s*\.\s*["']\/(.+?)["']/gm,
    )) {
      const child = flow.project.script(joinPath(directoryOf(script.path), name ?? "") ?? "")?.top;
      if (child) site.mount({ parent: script.top, prefix: "", child });
    }
    for (const call of script.calls) {
      const { name, items, chain, scope: on } = call;
      if (!/^(?:Route|\$router)$/.test(chain[0]?.of?.name ?? "")) continue;
      const prefix = flow.text(chain.find((each) => each.name === "prefix")?.items[0]);
      const [pattern, action] = items.slice(Number(name === "match"));
      const method = name === "view" ? "GET" : name === "redirect" ? "ANY" : methodNamed(name);
      if (name === "group") group(site, call, joinPaths(prefix, flow.text(flow.field(pattern, "prefix"))));
      else if (/^(?:apiR|r)esource$/.test(name)) resource(site, call, prefix, flow.text(pattern), action);
      else if (/^(?:apiR|r)esources$/.test(name))
        for (const [key, type] of pattern?.fields ?? []) resource(site, call, prefix, key, type);
      else if (action && (method ?? name === "match")) {
        const methods = method ? [method] : site.methods(items[0]);
        site.route({
          on,
          methods,
          path: joinPaths(prefix, flow.text(pattern)),
          at: call,
          ...handlerOf(site, call, action),
        });
      }
    }
  },
};

function group(site: Site, { items, scope, script }: Code, prefix: string): void {
  const last = items.at(-1);
  const file = /routes\/[^"']+\.php/.exec(last?.is === "function" ? "" : (last?.source ?? ""))?.[0];
  const home = script.path.replace(/(?<=^|\/)(?:app|routes)\/.*/, "");
  const child = file ? site.flow.project.script(home + file)?.top : last;
  if (child) site.mount({ parent: scope, prefix, child, replaces: true });
}

function resource(site: Site, at: Code, prefix: string, name: string, type: Code | undefined): void {
  const { flow } = site;
  const limit = (word: string): string[] => {
    let call = at.next;
    while (call && call.name !== word) call = call.next;
    return (call?.items ?? [flow.field(at.items[2], word)]).flatMap((item) => flow.texts(item));
  };
  const [only, except] = [limit("only"), limit("except")];
  const keyOf = (part: string): string => `{${singular(part.replace(/.*\//, "")).replaceAll("-", "_")}}`;
  const parts = name.split(".").flatMap((part) => [part, keyOf(part)]);
  for (const [action, [methods, isOfMember, end]] of Object.entries(ACTIONS)) {
    if (only.length > 0 ? !only.includes(action) : except.includes(action)) continue;
    if (end !== "" && at.name.startsWith("api")) continue;
    const path = joinPaths(prefix, ...(isOfMember ? parts : parts.slice(0, -1)), end);
    site.route({ on: at.scope, methods, path, at, ...methodOf(site, type, action) });
  }
}

type Handler = { handler: Code | undefined; name?: string };

function handlerOf(site: Site, at: Code, given: Code): Handler {
  const action = given.fields.get("uses") ?? given;
  const [type, method] = action.items;
  if (action.is === "list") return methodOf(site, type, method?.name ?? "__invoke");
  if (action.is === "function") return { handler: action };
  if (/^(?:view|redirect)$/.test(at.name)) return { handler: undefined, name: at.name };
  if (action.is !== "text" || /[@\\]|Controller/.test(action.name))
    return methodOf(site, action, action.name.split("@")[1] ?? "__invoke");
  const groups = at.script.calls.filter(({ start, end }) => start <= at.start && at.end <= end);
  const controller = groups.flatMap(({ chain }) => chain).findLast(({ name }) => name === "controller");
  return methodOf(site, controller?.items[0], action.name);
}

/** The class is written as `Name::class`, or in a string. */
function methodOf({ flow }: Site, type: Code | undefined, method: string): Handler {
  const written = type?.is === "text" ? type.name.replace(/@.*/, "") : (type?.of?.name ?? "");
  const file = `/${written.replaceAll("\\", "/").replace(/^\/?App\//, "")}.php`;
  const namesakes = flow.project.classesNamed(written.replace(/.*\\/, ""));
  const candidates = [
    flow.origins(type?.of).filter(({ is }) => is === "class"),
    namesakes.filter(({ script }) => script.path.endsWith(file)),
  ];
  const [found] = candidates.find((each) => each.length === 1) ?? [];
  return { handler: flow.method(found, method), name: `${written}@${method}` };
}
