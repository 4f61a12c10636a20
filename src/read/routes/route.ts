import type { Span } from "../../base/positions.ts";
import type { IndexedSymbol } from "../../model/outline.ts";

export interface Route {
  readonly method: string;
  /** The whole path, as its framework spells it, with `…` for what could not be worked out. */
  readonly route: string;
  /** Its router was traced to one that serves requests. Otherwise a prefix may be missing. */
  readonly isMounted: boolean;
  /** The handler. One that is not the project's has the place where the route is declared. */
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly lastLine: number;
  readonly symbol?: IndexedSymbol | undefined;
  /** The text of a handler that is no symbol. */
  readonly inline?: Span | undefined;
}
