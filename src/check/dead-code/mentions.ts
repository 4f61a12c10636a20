import { getOrCreate } from "../../base/collections.ts";
import { compareText, fileNameOf } from "../../base/paths.ts";
import { type Span, partitionPoint } from "../../base/positions.ts";
import type { FileOutline } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { CERTAIN, type Use, likely, possible } from "../../model/liveness.ts";
import { UseNode } from "./graph.ts";
import type { Unit, Units } from "./units.ts";

const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const WORD_WITH_DOLLARS = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const BARE_STRING = /(["'`])([^\s"'`]{2,200})\1(\s*\+)?/g;
const STEM = /^\w{4,}$/;
const PATH = /[\w-]+(?:\.[\w-]+)+/g;
const PROSE =
  /\.(?:md|markdown|rst|txt|adoc|pot?|lock|sum|svg|s?css|less|[ct]sv|map|snap|log)$|-lock\.\w+$|(?:^|\/)[A-Z]+$/;

/** A `$` may belong to a name, or only stand before one, as in a template. */
function namesIn(text: string): Set<string> {
  const withDollars = text.includes("$") ? text.match(WORD_WITH_DOLLARS) : undefined;
  return new Set([...(text.match(WORD) ?? []), ...(withDollars ?? [])]);
}

/** Names that stand in text without being references: in strings, templates, settings and comments. */
export class Mentions {
  readonly #view: IndexView;
  readonly #units: Units;
  readonly #sorted: readonly Unit[];
  readonly #scopesByName = new Map<string, Set<string>>();
  readonly #byPrefix = new Map<string, UseNode | false>();

  constructor(view: IndexView, units: Units) {
    this.#view = view;
    this.#units = units;
    this.#sorted = [...units.all].sort((a, b) => compareText(a.symbol.name, b.symbol.name));
    for (const { path, scope, language } of view.outlines()) {
      if (language.modules.scopeOf || fileNameOf(path).startsWith("index.")) continue;
      for (const name of [fileNameOf(path), language.modules.moduleName(path)])
        getOrCreate(this.#scopesByName, name, () => new Set()).add(scope);
    }
  }

  /** A file that is not code, or whose references are not all known. */
  addText(path: string, text: string, isBundle = false): void {
    const isProse = PROSE.test(path);
    // A bundle may hold the definition itself.
    const use = (isProse || isBundle ? possible : likely)(`${path} names it`);
    for (const word of namesIn(text)) this.#units.root.add(this.#units.named(word, "any"), use);
    if (!isProse) this.#addFilesNamed(this.#units.root, text, path);
  }

  addSource(file: FileOutline, text: string): void {
    const units = this.#units;
    const explained = new Set([
      ...this.#view
        .references(file.path)
        .flatMap(({ start, name }) => [start, start + Number(/^[#$]/.test(name))]),
      ...file.symbols.flatMap(({ nameStart, name }) => [nameStart, nameStart + Number(/^[#$]/.test(name))]),
    ]);
    const userAt = this.#userFinder(file);
    const inPassing = possible(`its name also stands in ${file.path}`);
    for (const { index, 0: word } of text.matchAll(WORD)) {
      const named = explained.has(index) ? undefined : units.named(word, "any");
      if (named) userAt(index).add(named, inPassing);
    }

    const inString = likely(`a string in ${file.path} names it`);
    const asStem = possible(`a string in ${file.path} is the start of its name`);
    for (const { index, 2: content = "", 3: plus } of text.matchAll(BARE_STRING)) {
      if (file.imports.some(({ start, end }) => start <= index && index < end)) continue;
      const user = userAt(index);
      for (const word of namesIn(content)) user.add(units.named(word, "any"), inString);
      this.#addFilesNamed(user, content, file.path);
      // As in `getattr(self, "visit_" + kind)`.
      const prefix = (plus ? /^(\w{2,})$/ : /^(\w{2,})(?:[%{$]|(?<=_)$)/).exec(content)?.[1];
      for (const unit of prefix ? this.#startingWith(prefix) : [])
        if (unit.isMember || unit.symbol.file === file || prefix?.endsWith("_"))
          user.add(unit, likely(`${file.path} builds names like it`));
      // As in `dispatch(self, "visit")`, which joins the string to others somewhere else.
      const stems = STEM.test(content) ? [`${content}_`, `_${content}_`] : [];
      for (const stem of stems) user.add(this.#membersStartingWith(stem), asStem);
    }
  }

  #addFilesNamed(user: UseNode, text: string, path: string): void {
    const use: Use = likely(`${path} names its file`);
    for (const name of new Set(text.match(PATH)))
      for (const scope of this.#scopesByName.get(name) ?? []) user.add(this.#units.exportsOf(scope), use);
  }

  #membersStartingWith(prefix: string): UseNode | undefined {
    const gather = (): UseNode | false => {
      const members = this.#startingWith(prefix).filter(({ isMember }) => isMember);
      if (members.length === 0) return false;
      const node = new UseNode();
      for (const member of members) node.add(member, CERTAIN);
      return node;
    };
    return getOrCreate(this.#byPrefix, prefix, gather) || undefined;
  }

  #startingWith(prefix: string): readonly Unit[] {
    const indexOf = (bound: string): number =>
      partitionPoint(this.#sorted, ({ symbol }) => symbol.name < bound);
    return this.#sorted.slice(indexOf(prefix), indexOf(`${prefix}\uffff`));
  }

  /** A symbol's doc comment counts as its own text. */
  #userFinder(file: FileOutline): (offset: number) => UseNode {
    const startOf = ({ start, doc }: Span & { doc?: Span }): number => Math.min(start, doc?.start ?? start);
    return (offset) => {
      let symbol = file.symbols[partitionPoint(file.symbols, (each) => startOf(each) <= offset) - 1];
      while (symbol && symbol.end <= offset) symbol = file.symbols[symbol.parent];
      return symbol ? this.#units.of(symbol) : this.#units.root;
    };
  }
}
