import type { IndexedSymbol } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { RenameRules } from "../../model/editor.ts";

/** One occurrence of the old name that is replaced. */
export interface Site {
  readonly start: number;
  readonly text: string;
  /** Where in `text` the new name is. */
  readonly nameOffset: number;
  /** It resolved to the family, and must still do so afterwards. */
  readonly isReference: boolean;
}

export interface Renaming {
  readonly view: IndexView;
  readonly rules: RenameRules;
  readonly symbol: IndexedSymbol;
  /** The new name. */
  readonly name: string;
  readonly family: ReadonlySet<IndexedSymbol>;
  /** The only files that can name the family; undefined where any can. */
  readonly reach: ReadonlySet<string> | undefined;
  /** The offsets of the old name as a word, by path. */
  readonly occurrences: ReadonlyMap<string, readonly number[]>;
  readonly sites: ReadonlyMap<string, readonly Site[]>;
}
