// What each file must import and export once the code is in its new place.
import { getOrCreate } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { directoryOf } from "../../base/paths.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import type { EditSource } from "../../model/editor.ts";
import type { Import, Precedent } from "../../model/moving.ts";
import type { Entry, Reading } from "./reading.ts";
import type { Relocation } from "./relocation.ts";

/** An import with what it will lead to. */
export interface Wanted extends Import {
  readonly scope: string | undefined;
  readonly symbol?: IndexedSymbol | undefined;
}

export interface Spelling {
  readonly prefix: string;
  readonly name?: string;
}

export function refusal(reason: string, details?: Record<string, unknown>): PleatError {
  return new PleatError("INVALID_INPUT", `Nothing was moved: ${reason}`, details);
}

export class Needs {
  /** By each file's new path. */
  readonly imports = new Map<string, Wanted[]>();
  readonly exports = new Map<string, Map<string, { local: string; origin: EditSource }>>();
  readonly #move: Relocation;
  readonly #readings: ReadonlyMap<string, Reading>;

  /** The readings go by old paths. */
  constructor(move: Relocation, readings: ReadonlyMap<string, Reading>) {
    this.#move = move;
    this.#readings = readings;
  }

  /**
   * What an import must become in the file at `from`: `here` where what it takes will be in that file's
   * own scope, and `nowhere` where no specifier leads to it.
   */
  follow(reading: Reading, entry: Entry, from: string): Wanted | "here" | "nowhere" {
    const move = this.#move;
    const { symbol } = entry;
    if (entry.scope === undefined) return entry;
    const isDirect = symbol !== undefined && symbol.file.scope.endsWith(`:${entry.scope}`);
    const home = symbol && move.scopeAt(move.pathOf(symbol));
    const scope = isDirect && home !== undefined ? home : move.scopeAfter(entry.scope);
    const [top, ...inner] =
      symbol && symbol.parent >= 0 && entry.rest ? [...move.holdersOf(symbol), symbol.name] : [];
    const rest =
      top === undefined
        ? entry.rest
        : ["", ...inner, ...(entry.rest?.split(".").slice(2) ?? [])].join(".") || undefined;
    const wasHere = (symbol?.file.scope ?? `:${entry.scope}`).endsWith(
      reading.outline.scope.replace(/^[^:]*/, ""),
    );
    const isHere =
      [scope, home].includes(move.scopeAt(from)) && (!wasHere || from !== move.pathAfter(reading.file.path));
    if (isHere && !rest && entry.role !== "mentions") return "here";
    const like = { specifier: entry.specifier, scope: entry.scope, from: reading.file.path };
    const specifier = move.specifierOf(scope, from, reading.outline, like);
    if (specifier === undefined) return "nowhere";
    if (specifier !== entry.specifier || from !== reading.file.path) this.#requireImportable(from, scope);
    const next = {
      ...entry,
      specifier,
      scope,
      name: top ?? (isDirect ? entry.name && move.nameAfter(symbol, entry.name) : entry.name),
      rest,
      form: top && !rest ? "" : entry.form,
    };
    if (entry.name !== undefined || entry.role !== "binds" || entry.isAliased || scope === entry.scope)
      return next;
    const local = this.#naturalName(next);
    // Other files may know the module by its old name here.
    const isPassedOn =
      entry.isKept === true ||
      reading.entries.some(({ role, name }) => role === "lists" && name === entry.local);
    if (local === entry.local || (!isPassedOn && !this.#isTaken(from, local))) return { ...next, local };
    return entry.local?.includes(".") ? { ...next, local } : { ...next, isAliased: true };
  }

  /**
   * What must stand before a symbol's name in the file at `from`, and the name where that must be another.
   * `like` is the module that it was reached through.
   */
  spellingOf(reading: Reading, from: string, symbol: IndexedSymbol, like?: Entry): Spelling {
    const move = this.#move;
    const holders = move.holdersOf(symbol);
    const prefix = holders.map((name) => `${name}.`).join("");
    const scope = move.scopeAt(move.pathOf(symbol));
    if (scope === move.scopeAt(from)) return { prefix };
    const local = holders[0] ?? symbol.name;
    const name = holders[0] ?? move.nameAfter(symbol, this.exportedName(symbol));
    this.expose(symbol, name);
    if (like || move.rules.packages?.isQualified)
      return {
        prefix: `${this.moduleIn(reading, from, scope, like)}.`,
        ...(move.defaultNames.has(symbol) && { name }),
      };
    const isTypeOnly = move.isTypeOnly(symbol);
    const specifier = this.specifierIn(reading, from, scope);
    const bound = this.bind(from, {
      specifier,
      scope,
      name,
      local,
      role: "binds",
      isTypeOnly,
      symbol: holders.length > 0 ? undefined : symbol,
    });
    if (holders.length > 0) return { prefix: bound + prefix.slice(local.length) };
    return { prefix, ...(bound !== local && { name: bound }) };
  }

  /** The name by which the file at `from` will know a module. */
  moduleIn(reading: Reading, from: string, scope: string, like: Entry | undefined): string {
    const known = [...this.#boundIn(from), ...(this.imports.get(from) ?? [])].find(
      (each) =>
        each.scope === scope &&
        each.name === undefined &&
        each.local &&
        (!each.isTypeOnly || like?.isTypeOnly),
    );
    if (known?.local !== undefined) return known.local;
    const specifier = this.specifierIn(reading, from, scope, like);
    const module: Wanted = {
      specifier,
      scope,
      role: "binds",
      form: like?.name === undefined ? like?.form : undefined,
      isTypeOnly: like?.isTypeOnly,
    };
    const natural = this.#naturalName(module);
    let local = natural;
    for (let count = 2; !local.includes(".") && this.#isTaken(from, local); count++)
      local = `${natural}${count}`;
    this.add(from, { ...module, local, isAliased: local !== natural });
    return local;
  }

  /** In the manner of `like`, or else of the file's other imports from the project. */
  specifierIn(reading: Reading, from: string, scope: string, like?: Entry): string {
    const move = this.#move;
    const precedents = [this.#readingAt(from), reading, ...this.#readings.values()].flatMap((each) =>
      (each?.entries ?? []).flatMap((entry): (Precedent & { entry: Entry }) | [] =>
        entry.scope !== undefined &&
        move.view.files.inScope(`${reading.outline.language.family}:${entry.scope}`).length > 0
          ? { specifier: entry.specifier, scope: entry.scope, from: each?.file.path ?? "", entry }
          : [],
      ),
    );
    const own = precedents.filter((each) => each.from === precedents[0]?.from);
    const isBeside = (each: Precedent): boolean => directoryOf(each.scope) === directoryOf(scope);
    const precedent = precedents.find(({ entry }) => entry === like) ?? own.find(isBeside) ?? own.at(-1);
    const specifier = move.specifierOf(scope, from, reading.outline, precedent);
    if (specifier === undefined)
      throw refusal(`${from} would have no way to import ${move.pathsInScope(scope)[0] ?? scope}.`);
    this.#requireImportable(from, scope);
    return specifier;
  }

  /** Does nothing where the file has it already, and refuses where the name means something else there. */
  add(from: string, wanted: Wanted): void {
    const clash = this.#offer(from, wanted);
    if (clash !== undefined)
      throw refusal(
        `${from} needs ${wanted.local} from ${wanted.specifier}, and has another${clash}. Rename one of them first.`,
      );
  }

  /** Returns what the file must call it: where its name is taken, an alias, or else its full name. */
  bind(from: string, wanted: Wanted): string {
    const { local = "", specifier, name, rest = "" } = wanted;
    if (this.#offer(from, wanted) === undefined) return local;
    if (this.#move.rules.packages?.holder) return `${specifier}.${name}${rest}`;
    const known = [...this.#boundIn(from), ...(this.imports.get(from) ?? [])].find((other) =>
      serves(other, wanted),
    );
    if (known?.local !== undefined) return known.local;
    const stem = local.replace(/^.*\./, "");
    let count = 2;
    while (this.#isTaken(from, `${stem}${count}`)) count++;
    this.add(from, { ...wanted, local: `${stem}${count}`, isAliased: true });
    return `${stem}${count}`;
  }

  /** Adds it unless its name is taken, and then says by what. */
  #offer(from: string, wanted: Wanted): string | undefined {
    const list = getOrCreate(this.imports, from, () => []);
    const { local } = wanted;
    const rivals = [...this.#boundIn(from), ...list].filter(
      (other) => other.local === local && other.role === wanted.role,
    );
    if (rivals.some((other) => serves(other, wanted))) return undefined;
    if (local !== undefined && wanted.role === "binds") {
      const declared = this.#move.declaredIn(this.#move.scopeAt(from), local);
      // An import hides the package's name only in its own file.
      const isUsed = ({ file }: IndexedSymbol): boolean =>
        !this.#move.rules.packages?.holder ||
        file.path === from ||
        (this.#move.pieces.some(({ to }) => to === from) && this.#readingAt(from)?.hasWord(local) === true);
      const clash = declared.find(isUsed);
      // Methods of one name may be imported from several types.
      if (clash || (rivals.some((other) => !isSame(other, wanted)) && !wanted.rest))
        return ` ${local}${clash ? ` (${addressOf(clash)})` : ""}`;
    }
    list.push(wanted);
    return undefined;
  }

  expose(symbol: IndexedSymbol, name: string): void {
    const origin = this.#readings.get(symbol.file.path)?.source;
    if (origin)
      getOrCreate(this.exports, this.#move.pathOf(symbol), () => new Map()).set(
        this.#move.nameAfter(symbol, name),
        {
          local: this.#move.nameAfter(symbol, symbol.name),
          origin,
        },
      );
  }

  exportedName({ file, name }: IndexedSymbol): string {
    const names = file.exports.flatMap(({ term, name: exported }) =>
      term.op === "symbol" && file.symbols[term.index]?.name === name ? exported : [],
    );
    return names.includes(name) ? name : (names[0] ?? name);
  }

  /** Whether a word without an import would come to mean something in the file at `from`. */
  isBound(from: string, word: string): boolean {
    return (
      this.#move.declaredIn(this.#move.scopeAt(from), word).length > 0 ||
      this.#boundIn(from).some(({ local }) => local === word)
    );
  }

  #readingAt(path: string): Reading | undefined {
    return this.#readings.get(this.#move.outlineAt(path)?.path ?? "");
  }

  /** The imports that the file at `from` keeps for all of its code. */
  #boundIn(from: string): Wanted[] {
    const move = this.#move;
    const reading = this.#readingAt(from);
    return (reading?.entries ?? []).flatMap((entry): Wanted | [] => {
      const isNested = reading?.outline.symbols.some(
        ({ body }) => body && body.start <= entry.start && entry.end <= body.end,
      );
      const isLeaving =
        entry.symbol !== undefined &&
        move.isRehomed(entry.symbol) &&
        entry.symbol.file.scope.endsWith(`:${entry.scope}`);
      if (entry.role !== "binds" || isNested || isLeaving) return [];
      const scope = entry.scope === undefined ? undefined : move.scopeAfter(entry.scope);
      return scope === entry.scope || entry.name !== undefined || entry.isAliased ? { ...entry, scope } : [];
    });
  }

  #isTaken(from: string, word: string): boolean {
    const arriving = this.#move.pieces
      .filter(({ to }) => to === from)
      .map(({ file }) => this.#readings.get(file.path));
    return (
      [this.#readingAt(from), ...arriving].some(
        (reading) => reading?.hasWord(word) && reading.outline.module.packageName !== word,
      ) ||
      this.isBound(from, word) ||
      (this.imports.get(from)?.some(({ local }) => local === word) ?? false)
    );
  }

  #naturalName(module: Wanted): string {
    const move = this.#move;
    const [path = ""] = move.pathsInScope(module.scope ?? "");
    return move.rules.moduleLocal?.(module) ?? move.packageAt(path) ?? "";
  }

  #requireImportable(from: string, scope: string): void {
    const move = this.#move;
    const [path] = move.rules.packages?.barrier ? move.pathsInScope(scope) : [];
    const barrier = path && move.rules.packages?.barrier?.(from, { path, name: move.packageAt(path) ?? "" });
    if (barrier)
      throw refusal(`${from} would have to import ${directoryOf(path) || "the root"}, but ${barrier}.`);
  }
}

function isSame(other: Wanted, wanted: Wanted): boolean {
  return (
    (wanted.symbol !== undefined && !wanted.rest && other.symbol === wanted.symbol) ||
    ((other.scope ?? other.specifier) === (wanted.scope ?? wanted.specifier) &&
      other.name === wanted.name &&
      other.rest === wanted.rest)
  );
}

function serves(other: Wanted, wanted: Wanted): boolean {
  return isSame(other, wanted) && (!other.isTypeOnly || wanted.isTypeOnly === true);
}
