import { groupBy } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import { listed, plural } from "../../base/text.ts";
import { HOLE } from "../../frameworks/code/flow.ts";
import type { IndexView } from "../../index/view.ts";
import type { Answer, Ladder } from "../answer.ts";
import { type Route, applicationOf } from "./application.ts";

export interface RouteEntry {
  /** `ANY` where it answers every method. */
  method: string;
  route: string;
  /** The handler, and its place. */
  name: string;
  path: string;
  line: number;
  /** Present where the path has `…` for an unknown part, or may lack a prefix. */
  partial?: true;
}

export interface RoutesResult {
  routes: RouteEntry[];
  total: number;
  notes: string[];
}

/** The routes whose handlers are in a folder or a file. */
export async function listRoutes(view: IndexView, scope: string): Promise<Ladder<RoutesResult>> {
  const application = await applicationOf(view);
  const routes = application.routes.filter(({ path }) => isWithin(scope, path));
  return {
    steps: routes.length,
    at(count): Answer<RoutesResult> {
      const shown = routes.slice(0, count);
      const notes = [
        routes.length === 0 && "No route of a framework that Pleat knows was found outside tests.",
        shown.some(({ route }) => route.includes(HOLE)) && `${HOLE} is a part that could not be worked out.`,
        shown.some(({ isMounted }) => !isMounted) &&
          "Where a router's mount was not found, a prefix may be missing.",
        application.unread.length > 0 && `Not read: ${listed(application.unread, 5, ", ")}.`,
        count < routes.length &&
          `${plural(routes.length - count, "route")} left out; raise the budget or give a folder.`,
      ].filter((note) => note !== false);
      const byFile = groupBy(shown, ({ path }) => path);
      const rows = [...byFile].flatMap(([path, inFile]) => [path, ...inFile.map(rowOf)]);
      return {
        data: { routes: shown.map(entryOf), total: routes.length, notes },
        text: [...rows, ...notes].join("\n"),
        covers: [...byFile.keys()],
      };
    },
  };
}

function rowOf({ method, route, name, line, isMounted }: Route): string {
  return ` ${method} ${route} ${name} ${line}${isMounted ? "" : " (mount not found)"}`;
}

function entryOf({ method, route, name, path, line, isMounted }: Route): RouteEntry {
  return { method, route, name, path, line, ...((!isMounted || route.includes(HOLE)) && { partial: true }) };
}
