// A project's routes, and the requests that lead to them. Nothing of this is in the index.
import { getOrCreate, groupBy, uniqueBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import { contains } from "../../base/positions.ts";
import { clip } from "../../base/text.ts";
import type { Code } from "../../frameworks/code/code.ts";
import { Flow } from "../../frameworks/code/flow.ts";
import type { Framework } from "../../frameworks/framework.ts";
import { FRAMEWORKS } from "../../frameworks/registry.ts";
import { MAY_REQUEST, isParameter, reachedBy, requestOf, segmentsOf } from "../../frameworks/requests.ts";
import { type FoundRoute, Site } from "../../frameworks/site.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath, languageOfPath } from "../../languages/registry.ts";
import { isRoutineKind } from "../../model/facts.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { Link } from "../../semantics/links.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { fixturesOf } from "../refs/fixtures.ts";
import { IndexedProject } from "./project.ts";
import type { Route } from "./route.ts";
import { offerAsTargets, routesNamed } from "./target.ts";

export type { Route };

type Sent = { readonly link: Link; readonly route: Route };

const INLINE = "(inline)";
const STAND_IN = {
  kind: "function",
  flags: 0,
  parent: -1,
  index: -1,
  key: 0,
  contentHash: "",
  isFrozen: false,
  isRestricted: false,
} as const;
const applications = new WeakMap<IndexView, Application>();

export async function applicationOf(view: IndexView): Promise<Application> {
  const known = applications.get(view);
  if (known) return known;
  const used = FRAMEWORKS.map((framework) => [framework, filesFor(view, framework)] as const);
  const project = used.some(([, paths]) => paths.length > 0)
    ? await IndexedProject.open(view)
    : new IndexedProject(view, new Map());
  const application = getOrCreate(applications, view, () => new Application(view, project, used));
  offerAsTargets(view, application.routes);
  return application;
}

/** From now on, the view's links include the takers of fixtures, and requests as possible calls of their handlers. */
export async function seeFrameworks(view: IndexView): Promise<IndexView> {
  const application = await applicationOf(view);
  view.implyLinks("fixtures", fixturesOf(view));
  view.implyLinks("requests", {
    areGuesses: true,
    to: (symbol) => application.requestsTo(symbol),
    from: (path) => application.requestsFrom(path),
  });
  return view;
}

/** The handler that a target names, where that is a route whose handler is no symbol. */
export function inlineHandlerNamed(view: IndexView, target: string): IndexedSymbol | undefined {
  const [route] = routesNamed(view, target);
  return route && applications.get(view)?.standInFor(route);
}

function filesFor(view: IndexView, { family, sign, paths, text }: Framework): string[] {
  const isSource = ({ path, status }: StoredFile): boolean =>
    status === "parsed" && languageOfPath(path)?.family === family && !isTestPath(path);
  const has = (file: StoredFile, pattern: RegExp): boolean => pattern.test(view.textToScan(file).text);
  if (sign && !view.filesThatMayHold(sign[0]).some((file) => isSource(file) && has(file, sign[1]))) return [];
  return view.files.all
    .filter((file) => (paths?.test(file.path) ?? true) && isSource(file) && (!text || has(file, text)))
    .map(({ path }) => path);
}

export class Application {
  /** In the order of their paths. */
  readonly routes: readonly Route[];
  readonly #view: IndexView;
  readonly #project: IndexedProject;
  readonly #flow: Flow;
  readonly #declaring: ReadonlySet<Code>;
  readonly #sent = new Map<string, Sent[]>();
  #bySymbol: Map<IndexedSymbol, { route: Route }[]> | undefined;

  constructor(view: IndexView, project: IndexedProject, used: readonly (readonly [Framework, string[]])[]) {
    this.#view = view;
    this.#project = project;
    const site = new Site(new Flow(project));
    // All are read first, since a call in any of them may hand a router on.
    const work = used.flatMap(([framework, paths]) =>
      paths.map((path) => [framework, project.script(path)] as const),
    );
    for (const [framework, script] of work) if (script) framework.read(script, site);
    const found = site.finish();
    this.#declaring = new Set(found.map(({ at }) => at));
    this.routes = uniqueBy(
      found.map((each) => this.#locate(each, site.flow)),
      ({ method, route, path, line }) => `${method} ${route} ${line} ${path}`,
    ).sort((a, b) => compareText(a.route, b.route) || compareText(a.method, b.method));
    // A request belongs to the code that spells its URL, so parameters are not followed to callers.
    this.#flow = new Flow(project, { followsCallers: false });
  }

  get unread(): readonly string[] {
    return [...this.#project.unread];
  }

  /** The requests that may run a symbol: as a handler, or because an inline handler calls it. */
  requestsTo(symbol: IndexedSymbol): Link[] {
    const routes = this.#routesBySymbol().get(symbol) ?? [];
    return routes.flatMap(({ route }) => this.requestsFor(route)).map((link) => aimed(link, symbol));
  }

  /** An inline handler as a symbol, to ask for its relations. It is in no outline. */
  standInFor(route: Route): IndexedSymbol | undefined {
    const [file, { inline }] = [this.#view.outline(route.path), route];
    if (!file || !inline) return undefined;
    const name = `${route.method} ${route.route}`;
    const symbol: IndexedSymbol = {
      ...inline,
      ...STAND_IN,
      file,
      name,
      qualifiedName: name,
      label: name,
      signature: name,
      nameStart: inline.start,
      header: inline,
      startLine: route.line,
      endLine: route.lastLine,
    };
    this.#routesBySymbol().set(symbol, [{ route }]);
    return symbol;
  }

  requestsFrom(path: string): Link[] {
    return this.#sentFrom(path).flatMap(({ link, route }) =>
      this.#symbolsRunBy(route).map((run) => aimed(link, run)),
    );
  }

  /** The requests that may reach a route. Their links have no target. */
  requestsFor(route: Route): Link[] {
    const word = segmentsOf(route.route).findLast((segment) => !isParameter(segment));
    return this.#view
      .filesThatMayHold(word ?? "")
      .flatMap(({ path }) => this.#sentFrom(path))
      .flatMap((sent) => (sent.route === route ? sent.link : []));
  }

  #routesBySymbol(): Map<IndexedSymbol, { route: Route }[]> {
    return (this.#bySymbol ??= groupBy(
      this.routes.flatMap((route) => this.#symbolsRunBy(route).map((run) => ({ route, run }))),
      ({ run }) => run,
    ));
  }

  #symbolsRunBy({ symbol, inline, path }: Route): IndexedSymbol[] {
    if (!inline) return symbol ? [symbol] : [];
    const calls = this.#view
      .writtenLinksFrom(path)
      .filter(
        ({ isCall, isCertain, start }) => isCall && isCertain && contains(inline, { start, end: start }),
      );
    return [...new Set(calls.flatMap((link) => this.#view.targetOf(link) ?? []))];
  }

  #sentFrom(path: string): Sent[] {
    return getOrCreate(this.#sent, path, () => {
      const outline = this.routes.length > 0 ? this.#view.outline(path) : undefined;
      const script =
        outline && MAY_REQUEST.test(this.#project.text(path) ?? "") && this.#project.script(path);
      if (!outline || !script) return [];
      return script.calls.flatMap((call) => {
        const request = this.#declaring.has(call) ? undefined : requestOf(call, this.#flow);
        if (!request) return [];
        const { name, nameStart: start } = call;
        const line = this.#view.source(path).lines.lineOf(start);
        // A variable that only holds the reply is not what sends the request.
        const around = outline.symbols.filter((each) => contains(each, call));
        const within = (around.findLast(({ kind }) => isRoutineKind(kind)) ?? around.at(-1))?.index ?? -1;
        const link: Link = {
          path,
          kind: "call",
          name,
          start,
          line,
          within,
          isCall: true,
          isCertain: false,
          isImplied: true,
        };
        return reachedBy(request, this.routes).map((route) => ({ link, route }));
      });
    });
  }

  #locate({ method, path: route, isMounted, handler, at, name }: FoundRoute, flow: Flow): Route {
    const found = handler && this.#handlerIn(handler, flow, []);
    if (found && "file" in found) {
      const { qualifiedName, file, startLine: line, endLine: lastLine } = found;
      return {
        method,
        route,
        isMounted,
        name: qualifiedName,
        path: file.path,
        line,
        lastLine,
        symbol: found,
      };
    }
    const { script, nameStart, start, end } = found ?? at;
    const { lines } = this.#view.source(script.path);
    const [line, lastLine] = [lines.lineOf(found ? start : nameStart), lines.lineOf(Math.max(end - 1, 0))];
    const written = name ?? clip(handler?.source.replace(/\s+/g, " ") ?? "", 40);
    const inline = found && { start, end };
    return {
      method,
      route,
      isMounted,
      name: found ? found.name || INLINE : written,
      path: script.path,
      line,
      lastLine,
      inline,
    };
  }

  /** Looks through middleware that wraps it, `bind`, and the function that makes it. */
  #handlerIn(code: Code, flow: Flow, seen: readonly Code[]): IndexedSymbol | Code | undefined {
    if (seen.includes(code) || code.is === "parameter") return undefined;
    const first = (codes: readonly (Code | undefined)[]): IndexedSymbol | Code | undefined =>
      codes.map((each) => each && this.#handlerIn(each, flow, [...seen, code])).find(Boolean);
    const [symbol] = this.#project.symbolsOf(code);
    if (code.is === "function" || code.is === "class") return symbol ?? code;
    if (code.is === "call") {
      const mayHandle = (item: Code): boolean =>
        flow.origins(item).some(({ is }) => is === "function") || item.items.some(mayHandle);
      const wrapped = first(code.items.filter(mayHandle).reverse());
      if (wrapped && ("file" in wrapped || !symbol)) return wrapped;
      return symbol ?? first([code.callee, code.name === "bind" ? code.of : undefined]);
    }
    return symbol && isRoutineKind(symbol.kind) ? symbol : (first(flow.sourcesOf(code)) ?? symbol);
  }
}

function aimed(link: Link, { key, file }: IndexedSymbol): Link {
  return { ...link, target: { path: file.path, key } };
}
