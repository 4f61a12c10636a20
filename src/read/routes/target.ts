import { uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { HOLE } from "../../frameworks/code/flow.ts";
import { ANY } from "../../frameworks/framework.ts";
import { isParameter, reachedBy, segmentsOf } from "../../frameworks/requests.ts";
import type { IndexView } from "../../index/view.ts";
import type { Route } from "./route.ts";

const ROUTE_TARGET = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) +(\/\S*)$/i;

/** Reading routes takes parsers, which load asynchronously. The engine has them read when an input may name one. */
const routesByView = new WeakMap<IndexView, readonly Route[]>();

export function offerAsTargets(view: IndexView, routes: readonly Route[]): void {
  routesByView.set(view, routes);
}

/** The routes that `POST /items/{id}` names, however its parameters are spelt; else those that would answer it. */
export function routesNamed(view: IndexView, target: string): Route[] {
  const [, verb, path] = ROUTE_TARGET.exec(target.trim()) ?? [];
  if (verb === undefined || path === undefined) return [];
  const method = verb.toUpperCase();
  const routes = (routesByView.get(view) ?? []).filter(
    (each) => [method, ANY].includes(each.method) || method === ANY,
  );
  const shapeOf = (route: string): string =>
    segmentsOf(route)
      .map((part) => (isParameter(part) ? HOLE : part))
      .join("/");
  const found = [
    routes.filter((each) => each.route === path && each.method === method),
    routes.filter(({ route }) => shapeOf(route) === shapeOf(path)),
    reachedBy({ method, path }, routes).filter(
      ({ route }) => segmentsOf(route).length === segmentsOf(path).length,
    ),
  ].find((each) => each.length > 0);
  const handlers = uniqueBy(found ?? [], (each) => `${each.line} ${each.path}`);
  if (handlers.length < 2 || handlers.every(({ symbol }) => symbol)) return handlers;
  const places = handlers.map((each) => `${each.path}:${each.line}-${each.lastLine}`);
  throw new PleatError(
    "AMBIGUOUS_TARGET",
    `${target} has several handlers. Choose one:\n${places.join("\n")}`,
  );
}

/** Undefined for a target that is not written as a route. */
export function routeNotFound(view: IndexView, target: string): PleatError | undefined {
  const path = ROUTE_TARGET.exec(target)?.[2];
  if (path === undefined) return undefined;
  const words = segmentsOf(path).filter((part) => !isParameter(part));
  const shared = ({ route }: Route): number =>
    segmentsOf(route).filter((part) => words.includes(part)).length;
  const suggestions = (routesByView.get(view) ?? [])
    .filter((route) => shared(route) > 0)
    .sort((a, b) => shared(b) - shared(a))
    .slice(0, 5)
    .map(({ method, route }) => `${method} ${route}`);
  const advice = suggestions.length > 0 ? ` Did you mean ${suggestions.join(", ")}?` : "";
  return new PleatError("TARGET_NOT_FOUND", `No route is ${target}.${advice} graph with routes lists them.`, {
    suggestions,
  });
}
