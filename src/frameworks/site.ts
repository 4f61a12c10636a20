import { getOrCreate, groupBy } from "../base/collections.ts";
import type { Code } from "./code/code.ts";
import type { Flow } from "./code/flow.ts";
import { ANY, methodNamed } from "./framework.ts";

interface Router {
  readonly prefix?: string;
  /** It serves requests itself, so that it needs no mount. */
  readonly isRoot?: boolean;
  /** `/items/` is another path than `/items`. */
  readonly keepsSlash?: boolean;
  /** It is a router only if what it is mounted on is one. */
  readonly isGroup?: boolean;
}

interface Mount {
  readonly parent: Code | undefined;
  readonly prefix: string;
  readonly child: Code;
  /** The prefix takes the place of the child's own. */
  readonly replaces?: boolean;
  /** The child may be an argument of middleware. */
  readonly mayBeWrapped?: boolean;
}

export interface Declaration {
  /** The router; without one, the path is whole. */
  readonly on?: Code | undefined;
  readonly methods: readonly string[];
  readonly path: string;
  readonly at: Code;
  readonly handler: Code | undefined;
  /** What to call a handler that is not found. */
  readonly name?: string | undefined;
  /** Its syntax shows that it is a route, even if `on` cannot be traced to a router. */
  readonly isEvident?: boolean;
}

export interface FoundRoute extends Omit<Declaration, "methods"> {
  readonly method: string;
  /** Its router was traced to one that serves requests. Otherwise a prefix may be missing. */
  readonly isMounted: boolean;
}

interface Prefix {
  readonly path: string;
  readonly isMounted: boolean;
  readonly router?: Router | undefined;
}

const UNTRACED: Prefix = { path: "", isMounted: false };
const WHOLE: Prefix = { path: "", isMounted: true, router: {} };

export function joinPaths(...parts: readonly string[]): string {
  return parts.reduce((whole, part) =>
    part === "" ? whole : `${whole.replace(/\/$/, "")}/${part.replace(/^\//, "")}`,
  );
}

/** Gathers what frameworks find, and then joins routes to their prefixes. A router is the code that makes it. */
export class Site {
  readonly flow: Flow;
  readonly #routers = new Map<Code, Router>();
  readonly #mounts: Mount[] = [];
  readonly #declarations: Declaration[] = [];
  readonly #mountsOf = new Map<Code, Mount[]>();

  constructor(flow: Flow) {
    this.flow = flow;
  }

  router(code: Code, router: Router = {}): void {
    this.#routers.set(code, router);
  }

  mount(mount: Mount): void {
    this.#mounts.push(mount);
  }

  /** A call that gives a router for the paths under a prefix of its receiver. */
  group(call: Code, prefix: string): void {
    this.router(call, { isGroup: true });
    this.mount({ parent: call.of, prefix, child: call });
  }

  /** A function that is handed such a router as its first parameter. */
  plugIn(parent: Code | undefined, prefix: string, routine: Code | undefined): void {
    for (const child of this.flow.origins(routine).filter(({ is }) => is === "function")) {
      if (!this.#routers.has(child)) this.router(child, { isGroup: true });
      this.mount({ parent, prefix, child });
    }
  }

  route(declaration: Declaration): void {
    this.#declarations.push(declaration);
  }

  /** Of strings and of constants such as `RequestMethod.GET`. One that is not known may be any. */
  methods(code: Code | undefined, fallback = ANY): string[] {
    const named = this.flow
      .items(code)
      // Go writes a list as it does a record.
      .flatMap((item) => (item.is === "record" ? item.items : item))
      .map(
        (item) => methodNamed(this.flow.text(item)) ?? methodNamed(item.name.replace(/^Method/, "")) ?? ANY,
      );
    return named.length > 0 ? named : [fallback];
  }

  finish(): FoundRoute[] {
    for (const mount of this.#mounts) {
      const parents = this.#routersOf(mount.parent);
      for (const child of this.#routersOf(mount.child, mount.mayBeWrapped))
        if (!parents.includes(child)) getOrCreate(this.#mountsOf, child, () => []).push(mount);
    }
    const mounted = new Set([...this.#mountsOf.values()].flat().map(({ child }) => child));
    const found = this.#declarations.flatMap(({ methods, ...declaration }) => {
      const { on, path, handler, isEvident } = declaration;
      // Its handler is a router, whose own routes stand for it.
      if (handler && handler.is !== "function" && mounted.has(handler)) return [];
      return (on ? this.#prefixesOf(on, []) : [WHOLE])
        .filter(({ router }) => router ?? isEvident)
        .flatMap(({ path: prefix, isMounted, router }) => {
          const whole = joinPaths("/", prefix, path);
          const kept = (router?.keepsSlash ?? !router) ? whole : whole.replace(/(?<=.)\/$/, "");
          return methods.map((method) => ({ ...declaration, method, path: kept, isMounted }));
        });
    });
    return [...groupBy(found, ({ at }) => at).values()].flatMap((routes) =>
      routes.some(({ isMounted }) => isMounted) ? routes.filter(({ isMounted }) => isMounted) : routes,
    );
  }

  #prefixesOf(code: Code | undefined, below: readonly Code[]): Prefix[] {
    const prefixes = this.#routersOf(code)
      .filter((made) => !below.includes(made))
      .flatMap((made): Prefix[] => {
        const router = this.#routers.get(made) ?? {};
        const { prefix: own = "", isRoot = false, isGroup } = router;
        const mounts = this.#mountsOf.get(made);
        if (!mounts) return [{ path: own, isMounted: isRoot, router: isGroup ? undefined : router }];
        return mounts.flatMap(({ parent, prefix, replaces }) =>
          this.#prefixesOf(parent, [...below, made]).map((above) => ({
            path: joinPaths(above.path, prefix, replaces ? "" : own),
            isMounted: above.isMounted,
            router: isGroup ? above.router : router,
          })),
        );
      });
    return prefixes.length > 0 ? prefixes : [UNTRACED];
  }

  /** A library's method that is called on a router is taken to give that router, as in a chain. */
  #routersOf(code: Code | undefined, mayBeWrapped = false): Code[] {
    const found = new Set<Code>();
    const reached = new Set(code ? [code] : []);
    for (const each of reached) {
      const plugIn = each.is === "parameter" && each.scope?.items[0] === each ? each.scope : undefined;
      const made = [each, plugIn].find((candidate) => candidate && this.#routers.has(candidate));
      if (made) {
        found.add(made);
        continue;
      }
      const sources = this.flow.sourcesOf(each);
      const isCall = each.is === "call";
      for (const source of [
        ...(sources.length > 0 ? sources : isCall && each.of ? [each.of] : []),
        ...(each.is === "list" || (isCall && mayBeWrapped) ? each.items : []),
      ])
        reached.add(source);
    }
    return [...found];
  }
}
