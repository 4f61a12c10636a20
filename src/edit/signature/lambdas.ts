// Functions without a name: lambdas that implement the changed method, and references to it that must become lambdas.
import { contains, slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { hasFlag, isRoutineKind } from "../../model/facts.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import { containerOf, subtypesOf } from "../../read/refs/hierarchy.ts";
import { AS_A_VALUE } from "./callers.ts";
import type { Change, Parsed } from "./change.ts";

interface Place {
  readonly path: string;
  readonly start: number;
}

/** Returns the places that changed. The others become doubts. */
export async function adaptValues(change: Change, values: readonly Place[]): Promise<Place[]> {
  const { rules, old, successors, symbol } = change;
  const isPlain = [...old, ...successors].every(({ passed }) => passed === "position");
  // A raw type would lose the arguments that the reference infers.
  const isGeneric = !hasFlag(symbol, "static") && parentOf(symbol)?.typeParameters !== undefined;
  const changed: Place[] = [];
  for (const { path, start } of values) {
    const parsed = await change.parsed(path);
    const reference = isPlain
      ? rules.referenceAt?.(parsed.source, start, hasFlag(symbol, "static"))
      : undefined;
    const names = old.map(({ name = "value" }) => freeName(parsed, start, name));
    const args: string[] = [];
    for (const { was, argument } of reference ? successors : [])
      args.push(was === undefined ? await change.localized(path, argument ?? "") : (names[was] ?? ""));
    const text = args.includes("")
      ? undefined
      : reference?.asLambda(names, freeName(parsed, start, "each"), args);
    if (
      reference &&
      text &&
      !(isGeneric && /^\(\S+ each|-> new /.test(text)) &&
      change.replace(parsed, reference, text)
    )
      changed.push({ path, start });
    else change.doubt(path, start, AS_A_VALUE);
  }
  return changed;
}

/** A lambda's parameter may not hide a local. */
function freeName({ source }: Parsed, at: number, wanted: string): string {
  const around = source.facts.symbols.filter((each) => each.start <= at && at < each.end);
  const code = slice(
    source.text,
    around.find(({ kind }) => isRoutineKind(kind)) ?? around.at(-1) ?? { start: 0, end: 0 },
  );
  let name = wanted;
  for (let count = 2; wordPattern(name).test(code); count++) name = `${wanted}${count}`;
  return name;
}

/** Gives a lambda the new parameters, where it names the old ones without types and uses none that goes. */
function relist(change: Change, parsed: Parsed, start: number): boolean {
  const { old, successors } = change;
  const { text } = parsed.source;
  const [head, list = ""] = /^\(?([\w$,\s]*?)\)?(?=\s*->)/.exec(text.slice(start, start + 300)) ?? [];
  const own = list.split(",").flatMap((each) => each.trim() || []);
  if (head === undefined || own.length !== old.length || own.some((name) => /\s/.test(name))) return false;
  const around = parsed.source.facts.symbols.findLast((each) => each.start <= start && start < each.end);
  const rest = text.slice(start + head.length, around?.end);
  if (own.some((name, at) => !successors.some(({ was }) => was === at) && wordPattern(name).test(rest)))
    return false;
  const names = successors.map(({ was, name = "value" }) => own[was ?? -1] ?? freeName(parsed, start, name));
  change.replace(
    parsed,
    { start, end: start + head.length },
    names.length === 1 ? names.join() : `(${names.join(", ")})`,
  );
  return true;
}

/** A reference that implements the method becomes a lambda, which passes on what the reference got. */
function wrap(change: Change, parsed: Parsed, start: number): boolean {
  const { old, successors, rules, job } = change;
  const reference = rules.referenceAt?.(parsed.source, start, true);
  if (!reference || old.some((_, at) => !successors.some(({ was }) => was === at))) return false;
  const written = slice(parsed.source.text, reference);
  const link = job.view
    .linksFrom(parsed.file.path)
    .findLast((each) => each.start > start && each.start < reference.end);
  const target = link?.isCertain ? job.view.targetOf(link) : undefined;
  const isPlain =
    target &&
    (hasFlag(target, "static") ||
      (written.endsWith("::new") && !(parentOf(target) ?? target).typeParameters));
  // Any other takes its receiver from the arguments, or infers its type's.
  if (!isPlain && !/^(?:this|super)::/.test(written)) return false;
  const names = successors.map(({ name = "value" }) => freeName(parsed, start, name));
  const args = old.map((_, at) => names[successors.findIndex(({ was }) => was === at)] ?? "");
  const text = reference.asLambda(names, "", args);
  return text !== undefined && change.replace(parsed, reference, text);
}

/**
 * An interface with one method can be implemented by a lambda that is assigned, cast, returned or passed where the
 * interface is wanted. Returns those that changed. The others become doubts.
 */
export async function adaptLambdas(change: Change, family: ReadonlySet<IndexedSymbol>): Promise<Place[]> {
  const { view } = change.job;
  const { lambda } = change.rules;
  const isAbstract = (each: IndexedSymbol): boolean => each.kind === "method" && hasFlag(each, "declaration");
  const contracts = [...family].filter(isAbstract).flatMap((method) => {
    const type = parentOf(method);
    const isSole = type?.kind === "interface" && type.file.childrenOf(type).filter(isAbstract).length === 1;
    return isSole
      ? [type, ...subtypesOf(view, type).flatMap(({ symbol }) => (symbol.kind === "interface" ? symbol : []))]
      : [];
  });
  const found = new Map<string, Place & { isSure: boolean }>();
  const add = (path: string, start: number, isSure: boolean): void => {
    if (isSure || !found.has(`${start} ${path}`)) found.set(`${start} ${path}`, { path, start, isSure });
  };
  /** `sure` matches all from `start` to a lambda that can have no other type. */
  const scan = (path: string, start: number, end: number, lead: string, sure?: RegExp): void => {
    const code = view.source(path).text.slice(start, end);
    for (const { index } of code.matchAll(new RegExp(`(?<=${lead})(?:${lambda?.source})`, "g")))
      add(path, start + index, sure?.test(code.slice(0, index)) === true);
  };
  for (const link of lambda ? contracts.flatMap((type) => view.linksTo(type)) : []) {
    const { text } = view.source(link.path);
    const origin = view.originOf(link);
    if (
      !origin ||
      !contains(origin.header, { start: link.start, end: link.start }) ||
      !isRoutineKind(origin.kind)
    ) {
      if (link.kind !== "import")
        scan(
          link.path,
          link.start,
          text.indexOf(";", link.start),
          String.raw`[=(),?:]\s*`,
          /^\w+(?:<[^=;]*>)?\s+[\w$]+\s*=\s*$/,
        );
      const isList = /\b(?:\w*List|\w*Set|Collection)<$/.test(
        text.slice(Math.max(0, link.start - 20), link.start),
      );
      for (const { path, start, isCertain } of origin?.kind === "field" ? view.linksTo(origin) : [])
        scan(
          path,
          start,
          view.source(path).text.indexOf(";", start),
          String.raw`^[\w$]+\s*(?:=|\.\w+\()\s*`,
          isList && isCertain ? /\.add\(\s*$/ : undefined,
        );
    } else if (link.start < origin.nameStart)
      scan(
        link.path,
        link.start,
        origin.end,
        String.raw`\breturn\s+`,
        /^\w+(?:<[^(]*>)?\s+[\w$]+\((?![^]*(?:->|\bnew\b[^;]*\{))/,
      );
    else {
      const isBuilt = hasFlag(origin, "constructor") && containerOf(view, origin) !== undefined;
      for (const { path, start, isCertain } of [
        ...view.linksTo(origin),
        ...(isBuilt ? [] : view.looseLinks(origin.name)),
      ]) {
        const { syntax, file } = await change.parsed(path);
        for (const [at, item] of syntax.argumentsAt(start)?.items.entries() ?? []) {
          const { type } = origin.parameterLists?.[0]?.[at] ?? {};
          const isOther =
            type !== undefined && !type.includes(link.name) && !/^(?:Object|\p{Lu})$/u.test(type);
          if (!isOther && lambda?.exec(slice(file.visible, item))?.index === 0)
            add(path, item.start, isCertain && type === link.name);
        }
      }
    }
  }
  const changed: Place[] = [];
  for (const { path, start, isSure } of found.values()) {
    const parsed = await change.parsed(path);
    if (isSure && (relist(change, parsed, start) || wrap(change, parsed, start)))
      changed.push({ path, start });
    else change.doubt(path, start, "a lambda that may implement it");
  }
  return changed;
}
