// A new parameter's type and a new argument may use names that the files which get them do not have yet.
import type { FileOutline } from "../../model/outline.ts";
import { hasFlag } from "../../model/facts.ts";
import type { SignatureRules } from "../../model/parameters.ts";
import { STRING_OR_COMMENT } from "../../syntax/editing/slots.ts";
import { Needs } from "../move/needs.ts";
import { type Reading, read } from "../move/reading.ts";
import { statementsOf } from "../move/importers.ts";
import { Relocation } from "../move/relocation.ts";
import type { Job } from "../refactoring.ts";

const CONSTANT = /^(?:true|false|null|nil|none|undefined)$/i;
const FREE_NAME = new RegExp(
  String.raw`${STRING_OR_COMMENT.source}|(?<![\w$]|(?<!\.)\.)([\p{ID_Start}_$][\p{ID_Continue}$]*)(?![\w$]|\s*[:=](?!:))(\.)?`,
  "gu",
);

export function freeNamesIn(code: string): string[] {
  return [...code.matchAll(FREE_NAME)].flatMap(([, name]) =>
    name === undefined || CONSTANT.test(name) ? [] : name,
  );
}

export class Importer {
  readonly #job: Job;
  readonly #rules: SignatureRules;
  /** The file of the function, whose names come first. */
  readonly #home: FileOutline;
  readonly #statements: Map<string, string[]>;
  readonly #readings = new Map<string, Reading>();
  #move: Relocation | undefined;

  constructor(job: Job, rules: SignatureRules, home: FileOutline, statements: Map<string, string[]>) {
    this.#job = job;
    this.#rules = rules;
    this.#home = home;
    this.#statements = statements;
  }

  /** `own` are names that the code itself declares. */
  async localized(path: string, code: string, own: readonly string[]): Promise<string> {
    const names = [...code.matchAll(FREE_NAME)].filter(
      ([, name]) => name !== undefined && !own.includes(name) && !this.#rules.predeclared?.has(name),
    );
    const [taker, home] =
      names.length > 0 ? [await this.#reading(path), await this.#reading(this.#home.path)] : [];
    const move = this.#move;
    if (!taker || !home || !move) return code;
    const needs = new Needs(move, this.#readings);
    const statements: string[] = [];
    let result = code;
    for (const { 1: name = "", 2: dot, index } of names.toReversed()) {
      if (
        taker.hasWord(name) &&
        !(move.rules.packages?.isQualified && taker.outline.module.packageName === name)
      )
        continue;
      const declared = move.declaredIn(move.scopeAt(home.file.path), name)[0];
      if (declared && (hasFlag(declared, "exported") || declared.file.scope === taker.outline.scope)) {
        const { prefix, name: alias = name } = needs.spellingOf(taker, path, declared);
        result = result.slice(0, index) + prefix + alias + result.slice(index + name.length);
        continue;
      }
      if (needs.isBound(path, name) || (move.rules.packages?.isQualified && !dot)) continue;
      // A plain word in lower case is likelier a built-in than another file's import.
      const others = dot || /^\p{Lu}/u.test(name) ? await this.#lendersOf(name) : [];
      const lender = [home, ...others].find(({ entries }) => entries.some(isBinding(name)));
      const entry = lender?.entries.find(isBinding(name));
      const next = lender && entry && needs.follow(lender, entry, path);
      if (typeof next === "object") needs.add(path, next);
      else if (next === "here" && dot && entry?.name === undefined)
        result = result.slice(0, index) + result.slice(index + name.length + 1);
      else if (!next)
        statements.push(...(this.#rules.standardImport?.(name) ?? "").split("\n").filter(Boolean));
    }
    statements.push(...statementsOf(move, needs.imports.get(path) ?? [], taker.source));
    if (statements.length > 0)
      this.#statements.set(path, [...new Set([...(this.#statements.get(path) ?? []), ...statements])]);
    return result;
  }

  /** A file that imports the name, if all that do so mean one thing by it. */
  async #lendersOf(name: string): Promise<Reading[]> {
    const { view } = this.#job;
    const meanings = new Map<string, string>();
    for (const { path } of view.filesThatMayHold(name)) {
      const outline = view.outline(path);
      for (const fact of outline?.language.family === this.#home.language.family ? outline.imports : []) {
        if ((fact.name ?? fact.specifier.split("/").at(-1)) !== name || !outline) continue;
        const module = view.resolver.modules.moduleOf(outline, fact.specifier);
        meanings.set(module.is === "module" ? module.scope : fact.specifier, path);
      }
    }
    const [path, other] = meanings.values();
    const reading = path !== undefined && other === undefined ? await this.#reading(path) : undefined;
    return reading ? [reading] : [];
  }

  async #reading(path: string): Promise<Reading | undefined> {
    const { view, open } = this.#job;
    const file = await open(path);
    if (!file.editor?.moving || !file.outline || this.#readings.has(path)) return this.#readings.get(path);
    const nothing = {
      view,
      files: new Map<string, string>(),
      folders: new Map<string, string>(),
      pieces: [],
    };
    this.#move ??= new Relocation(nothing, file.outline.language.family, file.editor.moving);
    return this.#readings.set(path, await read(this.#move, file, file.outline)).get(path);
  }
}

function isBinding(name: string): (entry: Reading["entries"][number]) => boolean {
  return ({ local, role }) => role === "binds" && local === name;
}
