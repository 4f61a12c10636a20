// An interface with one method can be implemented by a lambda, which names neither of them.
import { contains, slice } from "../../base/positions.ts";
import { hasFlag, isRoutineKind } from "../../model/facts.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { containerOf, subtypesOf } from "../../read/refs/hierarchy.ts";
import type { Change } from "./change.ts";

/** The lambdas that are assigned, cast, returned or passed where such an interface of the family is wanted. */
export async function lambdasFor(change: Change, family: ReadonlySet<IndexedSymbol>): Promise<Doubt[]> {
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
  const doubts: Doubt[] = [];
  const add = (path: string, start: number): unknown =>
    doubts.push({ path, start, kind: "code", reason: "a lambda that may implement it" });
  const scan = (path: string, start: number, end: number, lead: string): void => {
    const pattern = new RegExp(`(?<=${lead})(?:${lambda?.source})`, "g");
    for (const { index } of view.source(path).text.slice(start, end).matchAll(pattern))
      add(path, start + index);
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
        scan(link.path, link.start, text.indexOf(";", link.start), String.raw`[=(),?:]\s*`);
      for (const { path, start } of origin?.kind === "field" ? view.linksTo(origin) : [])
        scan(path, start, view.source(path).text.indexOf(";", start), String.raw`^[\w$]+\s*(?:=|\.\w+\()\s*`);
    } else if (link.start < origin.nameStart)
      scan(link.path, origin.start, origin.end, String.raw`\breturn\s+`);
    else {
      const isBuilt = hasFlag(origin, "constructor") && containerOf(view, origin) !== undefined;
      for (const { path, start } of [
        ...view.linksTo(origin),
        ...(isBuilt ? [] : view.looseLinks(origin.name)),
      ]) {
        const { syntax, file } = await change.parsed(path);
        for (const item of syntax.argumentsAt(start)?.items ?? [])
          if (lambda?.exec(slice(file.visible, item))?.index === 0) add(path, item.start);
      }
    }
  }
  return doubts;
}
