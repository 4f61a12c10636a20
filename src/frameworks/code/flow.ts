import type { Code, Script } from "./code.ts";

/** Stands in a path for what could not be worked out. */
export const HOLE = "…";

/** The rest of the project, as the index and its resolver know it. */
export interface Project {
  readonly paths: readonly string[];
  text(path: string): string | undefined;
  script(path: string): Script | undefined;
  /** What a name or a member is declared as, in any file. */
  declarationsOf(code: Code): Code[];
  /** The file that an import of the specifier would load. */
  module(from: Script, specifier: string): Script | undefined;
  callsOf(routine: Code): Code[];
  classesNamed(name: string): Code[];
}

const MAX_DEPTH = 24;
const PLACEHOLDER = /%[sdv]|\{\w*\}/g;

/** Follows values back to where they are written: through names, imports, parameters and results. */
export class Flow {
  readonly project: Project;
  readonly #sources = new Map<Code, readonly Code[]>();
  readonly #followsCallers: boolean;

  constructor(project: Project, { followsCallers = true } = {}) {
    this.project = project;
    this.#followsCallers = followsCallers;
  }

  /** One step back. None for a literal, a definition, or what comes from a library. */
  sourcesOf(code: Code): readonly Code[] {
    if (!this.#sources.has(code)) {
      this.#sources.set(code, []);
      this.#sources.set(code, this.#findSources(code));
    }
    return this.#sources.get(code) ?? [];
  }

  /** Where following it back ends. */
  origins(code: Code | undefined): Code[] {
    const reached = new Set(code ? [code] : []);
    for (const each of reached) for (const source of this.sourcesOf(each)) reached.add(source);
    return [...reached].filter((each) => this.sourcesOf(each).length === 0);
  }

  /** The items of the lists that it may be, or else itself. */
  items(code: Code | undefined): Code[] {
    const lists = this.origins(code).filter(({ is }) => is === "list");
    return lists.length > 0 ? lists.flatMap(({ items }) => items) : code ? [code] : [];
  }

  /** A call's arguments; in `table.forEach((row) => call(row.a, row.b))`, once for each row. */
  argumentLists({ items, scope, script }: Code): Code[][] {
    const row = scope?.items[0];
    const loop = row && script.calls.find((each) => each.name === "forEach" && each.items[0] === scope);
    const records = this.items(loop?.of).filter(({ is }) => is === "record");
    if (records.length === 0) return [items];
    const isOfRow = ({ is, of }: Code): boolean =>
      is === "member" && of !== undefined && script.valueAt(of) === row;
    return records.map(({ fields }) => items.map((item) => (isOfRow(item) && fields.get(item.name)) || item));
  }

  field(code: Code | undefined, name: string): Code | undefined {
    return this.origins(code)
      .map((each) => (each.is === "call" ? undefined : each.fields.get(name)))
      .find(Boolean);
  }

  /** The string that it is, with a `HOLE` for each part that is not known. Of no code, that is empty. */
  text(code: Code | undefined, depth = 0): string {
    if (!code) return "";
    if (depth > MAX_DEPTH) return HOLE;
    const [only = HOLE, ...others] = new Set(this.origins(code).map((each) => this.#spell(each, depth + 1)));
    return others.length > 0 ? HOLE : only;
  }

  texts(code: Code | undefined): string[] {
    return this.items(code).map((item) => this.text(item));
  }

  /** A class and those of the project that it extends, nearest first. */
  lineage(type: Code): Code[] {
    const types = new Set([type]);
    for (const each of types)
      for (const base of each.items.flatMap((item) => this.origins(item)))
        if (base.is === "class") types.add(base);
    return [...types];
  }

  method(type: Code | undefined, name: string): Code | undefined {
    return (
      type && this.lineage(type).flatMap(({ methods }) => methods.filter((each) => each.name === name))[0]
    );
  }

  #spell(code: Code, depth: number): string {
    if (code.is === "text") return code.name;
    if (code.is === "join") return code.items.map((item) => this.text(item, depth)).join("");
    if (code.is !== "call" || !/^(?:Sprintf|format|formatted)$/i.test(code.name)) return HOLE;
    const isOnText = this.origins(code.of).some(({ is }) => is === "text");
    const [template, ...values] = isOnText ? [code.of, ...code.items] : code.items;
    return this.text(template, depth).replace(PLACEHOLDER, (found) =>
      /^\{\w/.test(found) ? HOLE : this.text(values.shift(), depth) || HOLE,
    );
  }

  #findSources(code: Code): readonly Code[] {
    const { project } = this;
    const { script, name } = code;
    switch (code.is) {
      case "name": {
        const value = script.valueAt(code);
        return value ? [value] : project.declarationsOf(code);
      }
      case "member": {
        const declared = project.declarationsOf(code);
        if (declared.length > 0) return declared;
        const assigned = script.bindings.get(name)?.findLast(({ target }) => target === code.source);
        const value = assigned?.value ?? this.field(code.of, name);
        return value ? [value] : name === "default" && code.of ? [code.of] : [];
      }
      case "call": {
        if (!code.of && (name === "require" || name === "import")) {
          const module = project.module(script, this.text(code.items[0]));
          return module?.exported ? [module.exported] : [];
        }
        return this.origins(code.callee).flatMap(({ returns }) => returns);
      }
      case "parameter": {
        const parameters = code.scope?.items ?? [];
        // An extension's first parameter is what it is called on.
        const isExtension = parameters[0]?.source.startsWith("this ") === true;
        return (code.scope && this.#followsCallers ? project.callsOf(code.scope) : []).flatMap((call) => {
          const isOnReceiver = isExtension && call.items.length < parameters.length;
          const given = isOnReceiver ? [call.of, ...call.items] : call.items;
          return call.fields.get(name) ?? given[parameters.indexOf(code)] ?? [];
        });
      }
      default:
        return [];
    }
  }
}
