import type { Code } from "./code/code.ts";
import { type Framework, methodNamed } from "./framework.ts";
import { pluralOf, singular } from "./resources.ts";
import { type Site, joinPaths } from "./site.ts";

/** Each action of a resource: its methods, whether it is of one member, and the end of its path. */
const ACTIONS = {
  index: [["GET"], false, ""],
  create: [["POST"], false, ""],
  new: [["GET"], false, "new"],
  edit: [["GET"], true, "edit"],
  show: [["GET"], true, ""],
  update: [["PATCH", "PUT"], true, ""],
  destroy: [["DELETE"], true, ""],
} as const;

interface Scope {
  readonly site: Site;
  /** The application's folder, with its last slash. */
  readonly home: string;
  readonly path: string;
  readonly module: string;
  readonly controller?: string | undefined;
  readonly resource?: { readonly collection: string; readonly member: string } | undefined;
  /** Where the members of shallow resources go. */
  readonly shallowPath: string;
  readonly isShallow?: boolean;
  readonly concerns: Map<string, Code | undefined>;
  readonly above: readonly Code[];
}

export const rails: Framework = {
  family: "ruby",
  paths: /(?:^|\/)config\/routes\.rb$/,

  read({ path, calls }, site) {
    const home = path.slice(0, -"config/routes.rb".length);
    const scope = { site, home, path: "", module: "", shallowPath: "", concerns: new Map(), above: [] };
    for (const call of calls) if (call.name === "draw" && call.of) walk(blockOf(call), scope);
  },
};

function blockOf({ items }: Code): Code | undefined {
  return items.findLast(({ is }) => is === "function");
}

function walk(block: Code | undefined, outer: Scope): void {
  if (!block || outer.above.includes(block)) return;
  const scope = { ...outer, above: [...outer.above, block] };
  const { flow } = scope.site;
  for (const call of block.inner.filter(({ is }) => is === "call")) {
    const [inner, given] = [blockOf(call), call.items.filter(({ is }) => is !== "function")];
    const names = given.flatMap((item) => flow.texts(item));
    const [first = ""] = names;
    const name = call.of ? "" : call.name;
    if (name === "namespace" || name === "scope") {
      const path = option(scope, call, "path") ?? first;
      walk(inner, {
        ...scope,
        path: joinPaths(scope.path, path),
        shallowPath: joinPaths(scope.shallowPath, path),
        module: joinPaths(scope.module, option(scope, call, "module") ?? (name === "scope" ? "" : first)),
        controller: option(scope, call, "controller") ?? scope.controller,
      });
    } else if (name === "resources" || name === "resource")
      for (const each of names) resource(call, each, scope);
    else if (name === "member" || name === "collection")
      walk(inner, { ...scope, path: scope.resource?.[name] ?? scope.path });
    else if (name === "controller") walk(inner, { ...scope, controller: first });
    else if (name === "concern") scope.concerns.set(first, inner);
    else if (name === "concerns") for (const each of names) walk(scope.concerns.get(each), scope);
    else if (name === "draw") walk(flow.project.script(`${scope.home}config/routes/${first}.rb`)?.top, scope);
    else if (name === "root") declare(call, scope, ["GET"], scope.path, option(scope, call, "to") ?? first);
    else if (name === "match" || methodNamed(name)) verb(call, names[0], scope);
    else walk(inner, { ...scope, isShallow: scope.isShallow === true || name === "shallow" });
  }
}

function option({ site }: Scope, call: Code, name: string): string | undefined {
  const value = call.fields.get(name);
  return value && site.flow.text(value);
}

function verb(call: Code, given: string | undefined, scope: Scope): void {
  // In `get "path" => "controller#action"`, the path is a key.
  const path = given ?? [...call.fields.keys()][0] ?? "";
  const on = option(scope, call, "on");
  const base = on === "member" || on === "collection" ? scope.resource?.[on] : undefined;
  const to = option(scope, call, given === undefined ? path : "to");
  const controller =
    option(scope, call, "controller") ?? scope.controller ?? path.replace(/^\/|\/[^/]*$/g, "");
  const action = to ?? option(scope, call, "action") ?? path.replace(/.*\//, "").replaceAll("-", "_");
  const methods = scope.site.methods(call.fields.get("via"), methodNamed(call.name));
  const whole = joinPaths(base ?? scope.path, option(scope, call, "path") ?? path);
  declare(call, scope, methods, whole, action.includes("#") ? action : `${controller}#${action}`);
}

function resource(call: Code, name: string, outer: Scope): void {
  const { flow } = outer.site;
  const isMany = call.name === "resources";
  const isShallow = outer.isShallow === true || call.fields.get("shallow")?.source === "true";
  const [segment, key] = [option(outer, call, "path") ?? name, option(outer, call, "param") ?? "id"];
  const collection = joinPaths(outer.path, segment);
  const parent = isShallow && isMany ? joinPaths(outer.shallowPath, segment) : collection;
  const member = isMany ? joinPaths(parent, `:${key}`) : collection;
  const scope = {
    ...outer,
    isShallow,
    path: isMany ? joinPaths(parent, `:${singular(name)}_${key}`) : collection,
    module: joinPaths(outer.module, option(outer, call, "module") ?? ""),
    controller: option(outer, call, "controller") ?? (isMany ? name : pluralOf(name)),
    resource: { collection, member },
  };
  const [only, except] = [call.fields.get("only"), flow.texts(call.fields.get("except"))];
  const isApi = /^\s*config\.api_only = true/m.test(
    flow.project.text(`${outer.home}config/application.rb`) ?? "",
  );
  for (const [action, [methods, isOfMember, end]] of Object.entries(ACTIONS)) {
    const isWanted = only ? flow.texts(only).includes(action) : !except.includes(action) && !(isApi && end);
    if (isWanted && (isMany || action !== "index"))
      declare(
        call,
        scope,
        methods,
        joinPaths(isOfMember ? member : collection, end),
        `${scope.controller}#${action}`,
      );
  }
  for (const concern of flow.texts(call.fields.get("concerns"))) walk(scope.concerns.get(concern), scope);
  walk(blockOf(call), scope);
}

function declare(at: Code, scope: Scope, methods: readonly string[], path: string, to: string): void {
  const { site, home, module } = scope;
  const name = (to.startsWith("/") ? to : joinPaths("/", module, to)).slice(1);
  const [controller, action = ""] = name.split("#");
  const types = site.flow.project.script(`${home}app/controllers/${controller}_controller.rb`)?.classes ?? [];
  const handler = types.map((type) => site.flow.method(type, action)).find(Boolean);
  site.route({ methods, path, at, handler, name });
}
