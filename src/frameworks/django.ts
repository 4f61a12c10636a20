// Django's URL lists, and the routers and views of its REST framework.
import type { Code, Script } from "./code/code.ts";
import { HOLE } from "./code/flow.ts";
import { ANY, type Framework, METHODS } from "./framework.ts";
import { type Site, joinPaths } from "./site.ts";

/** Each action of a view set: its method, whether it is of one object, and the library's bases that have it. */
const ACTIONS = {
  list: ["GET", false, /ModelViewSet|List/],
  create: ["POST", false, /^ModelViewSet|Create/],
  retrieve: ["GET", true, /ModelViewSet|Retrieve/],
  update: ["PUT", true, /^ModelViewSet|Update/],
  partial_update: ["PATCH", true, /^ModelViewSet|Update/],
  destroy: ["DELETE", true, /^ModelViewSet|Destroy/],
} as const;

export const django: Framework = {
  family: "python",
  sign: ["urlpatterns", /\burlpatterns\b/],
  text: /\burlpatterns\b|(?:Default|Simple)Router\(|router\.register\(/,

  read(script, site) {
    for (const call of script.calls) {
      if (/^(?:Default|Simple)Router$/.test(call.name))
        site.router(call, { keepsSlash: call.argument(0, "trailing_slash")?.source !== "False" });
      else if (call.name === "register" && call.of) register(site, call);
    }
    const lists = script.valuesOf("urlpatterns");
    if (lists.length === 0) return;
    site.router(script.top, { isRoot: isRoot(script, site), keepsSlash: true });
    const added = script.calls.flatMap(({ of, items }) =>
      of?.name === "urlpatterns" ? items.slice(-1) : [],
    );
    walk(site, script.top, "", [...lists, ...added], []);
  },
};

/** The list that the settings name; without settings, any that no other includes. */
function isRoot(script: Script, { flow: { project } }: Site): boolean {
  const named = project.paths
    .filter((path) => /(?:settings|conf)[^.]*\.py$/.test(path))
    .flatMap((path) => /^\s*ROOT_URLCONF\s*=\s*["']([\w.]+)/m.exec(project.text(path) ?? "")?.[1] ?? []);
  const module = `.${script.path.replace(/(?:\/__init__)?\.py$/, "").replaceAll("/", ".")}`;
  return named.length === 0 || named.some((name) => module.endsWith(`.${name}`));
}

function walk(site: Site, on: Code, prefix: string, given: readonly Code[], above: readonly Code[]): void {
  const { flow } = site;
  const reached = new Set(given.flatMap((each) => flow.origins(each)));
  for (const each of reached) {
    const { is, name, items } = each;
    if (above.includes(each)) continue;
    if (is === "call" && /^(?:path|re_path|url)$/.test(name)) {
      const written = flow.text(each.argument(0, "route"));
      const path = joinPaths(prefix, name === "path" ? written : fromRegex(written));
      const view = each.argument(1, "view");
      // `include` also takes a pair of the list and its namespace.
      const included = view?.name === "include" ? view.items[0] : undefined;
      const list = included?.source.startsWith("(") ? included.items[0] : included;
      if (list) walk(site, on, path, [list], [...above, each]);
      else if (view) declare(site, { on, path, at: each }, view);
    } else if (is === "list" || is === "join" || (is === "call" && name.endsWith("_patterns"))) {
      for (const item of items.flatMap((part) => flow.origins(part))) reached.add(item);
    } else {
      const module = is === "text" ? flow.project.module(on.script, name)?.top : undefined;
      site.mount({ parent: on, prefix, child: module ?? (name === "urls" ? each.of : undefined) ?? each });
    }
  }
}

function fromRegex(pattern: string): string {
  return pattern
    .replace(/^\^|(?:\$|\\Z)$/g, "")
    .replace(/\(\?P(<\w+>)(?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\[])*\)/g, "$1")
    .replace(/\/\?$/, "/")
    .replace(/\\([.-])/g, "$1");
}

function declare(site: Site, route: { on: Code; path: string; at: Code }, view: Code): void {
  const { flow } = site;
  const origins = [view, ...view.items].flatMap((each) => flow.origins(each));
  const made = origins.find(({ name }) => name === "as_view");
  const type = flow.origins(made?.of).find(({ is }) => is === "class");
  const mapped = flow.origins(made?.items[0])[0]?.fields;
  const answered = METHODS.flatMap((method) => {
    const lower = method.toLowerCase();
    const own = flow.method(type, mapped ? flow.text(mapped.get(lower)) : lower);
    if (own || mapped)
      return own || mapped?.has(lower) ? { methods: [method], handler: own ?? type ?? view } : [];
    const action = Object.entries(ACTIONS).find(
      ([, [verb, , base]]) =>
        verb === method && basesOf(site, type).some((name) => name.endsWith("APIView") && base.test(name)),
    );
    return action ? { methods: [method], handler: flow.method(type, action[0]) ?? type } : [];
  });
  // A generic view of Django's own answers more than the methods that the project overrides.
  const isGeneric = !mapped && basesOf(site, type).some((name) => /(?<!API|^)View$/.test(name));
  if (answered.length > 0 && !isGeneric) return answered.forEach((each) => site.route({ ...route, ...each }));
  const limits = origins
    .flatMap(({ decorators }) => decorators)
    .flatMap(({ name, items: [listed] }) => {
      if (name === "api_view" || name === "require_http_methods") return site.methods(listed, "GET");
      return /^require_(GET|POST)$/.exec(name)?.[1] ?? [];
    });
  site.route({ ...route, methods: limits.length > 0 ? limits : [ANY], handler: type ?? view });
}

/** The names of the bases that come from a library. */
function basesOf({ flow }: Site, type: Code | undefined): string[] {
  const bases = (type ? flow.lineage(type) : []).flatMap(({ items }) => items);
  return bases.filter((base) => flow.sourcesOf(base).length === 0).map(({ name }) => name);
}

function register(site: Site, at: Code): void {
  const { flow } = site;
  const type = flow.origins(at.argument(1, "viewset")).find(({ is }) => is === "class");
  if (!type) return;
  const setting = (name: string): Code | undefined =>
    flow.lineage(type).flatMap((each) => each.script.valuesOf(name, each))[0];
  const key = flow.text(setting("lookup_url_kwarg") ?? setting("lookup_field")) || "pk";
  const allowed = flow.texts(setting("http_method_names")).map((method) => method.toUpperCase());
  const prefix = fromRegex(flow.text(at.argument(0, "prefix")));
  const add = (methods: readonly string[], isDetail: boolean, tail: string, handler: Code): void =>
    site.route({
      on: at.of,
      methods: methods.filter(
        (each) => allowed.length === 0 || allowed.includes(HOLE) || allowed.includes(each),
      ),
      path: joinPaths(prefix, isDetail ? `<${key}>` : "", tail, "/"),
      at,
      handler,
      isEvident: /router/i.test(at.of?.source ?? ""),
    });
  for (const [action, [method, isDetail, base]] of Object.entries(ACTIONS)) {
    const own = flow.method(type, action);
    if (own || basesOf(site, type).some((name) => base.test(name))) add([method], isDetail, "", own ?? type);
  }
  for (const method of flow.lineage(type).flatMap(({ methods }) => methods)) {
    const extra = method.decorator("action");
    if (!extra || flow.method(type, method.name) !== method) continue;
    const tail = fromRegex(flow.text(extra.fields.get("url_path"))) || method.name;
    add(
      site.methods(extra.argument(0, "methods"), "GET"),
      extra.argument(1, "detail")?.source === "True",
      tail,
      method,
    );
  }
}
