// The index, as the page wants it.
import { getOrCreate } from "../base/collections.ts";
import { contains } from "../base/positions.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../index/outline.ts";
import { type SourceText, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { isProseOrData } from "../languages/unparsed.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { filesUsedBy } from "../read/graph/packages.ts";
import { ROLES, roleOf } from "../read/graph/roles.ts";
import { counterpartsIn, supertypesOf } from "../read/refs/hierarchy.ts";
import type { Route } from "../read/routes/route.ts";
import type { Review } from "../review/review.ts";
import {
  EdgeKind,
  type MapChange,
  type MapData,
  type MapFile,
  type Mark,
  type NodeRow,
  type SourceBlock,
} from "./data.ts";
import { isMap } from "./document.ts";
import { overviewOf } from "./overview.ts";

/** The page unpacks one block to show a file. */
const BLOCK_LENGTH = 2 ** 20;
const MAX_SOURCE_LENGTH = 200 * 2 ** 20;

class Nodes {
  readonly rows: NodeRow[] = [];
  readonly #ids = new Map<IndexedSymbol | string, number>();

  addFile(path: string, lines: number, symbols: readonly IndexedSymbol[]): number {
    const id = this.#add(path, [path, "file", -1, 1, lines]);
    for (const symbol of symbols) {
      const { qualifiedName, kind, startLine, endLine } = symbol;
      const isShown =
        !hasFlag(symbol, "implicit") && (!isLocal(symbol) || isRoutineKind(kind) || isTypeKind(kind));
      if (isShown)
        this.#add(symbol, [
          qualifiedName,
          kind,
          this.around(parentOf(symbol), path) ?? id,
          startLine,
          endLine,
        ]);
    }
    return id;
  }

  of(subject: IndexedSymbol | string | undefined): number | undefined {
    return subject === undefined ? undefined : this.#ids.get(subject);
  }

  /** The symbol's own node, or else the nearest around it. */
  around(symbol: IndexedSymbol | undefined, path: string): number | undefined {
    return symbol ? (this.of(symbol) ?? this.around(parentOf(symbol), path)) : this.of(path);
  }

  #add(subject: IndexedSymbol | string, row: NodeRow): number {
    this.#ids.set(subject, this.rows.length);
    return this.rows.push(row) - 1;
  }
}

export function collect(
  view: IndexView,
  routes: readonly Route[],
  review: Review | undefined,
): { data: MapData; blocks: SourceBlock[] } {
  const nodes = new Nodes();
  const blocks: Record<number, string>[] = [];
  let length = 0;
  const code = view.files.all
    .filter(
      ({ path, language, status, reason }) =>
        language !== null || (status === "text" && reason !== null && !isProseOrData(path)),
    )
    .map((file) => ({ file, role: roleOf(view, file.path) }))
    .sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  const files = code.map(({ file, role }): MapFile => {
    const outline = view.outline(file.path);
    const node = nodes.addFile(file.path, file.lines, outline?.symbols ?? []);
    const described = { node, role, family: outline?.language.family, problem: file.reason ?? undefined };
    // An earlier map may hold what has been restricted since.
    if (!isReadable(file) || isMap(view.source(file.path).text)) return described;
    if (length > MAX_SOURCE_LENGTH)
      return { ...described, problem: "its source is left out, to keep the map small" };
    const block = Math.floor(length / BLOCK_LENGTH);
    while (blocks.length <= block) blocks.push({});
    const text = shownText(view.source(file.path), outline?.symbols ?? []);
    Object.assign(blocks[block] ?? {}, { [node]: text });
    length += text.length;
    return { ...described, block };
  });

  const markAt = (label: string, note: string, path: string, line: number): Mark => ({
    label,
    note,
    node: nodes.around(view.outline(path)?.atLine(line), path),
  });
  const { languages, packages, commands, entry_points, not_parsed } = overviewOf(view);
  const data: MapData = {
    title: view.host.rootName,
    languages,
    packages,
    commands,
    entryPoints: entry_points.map(({ name, path, line, kind, alias }) =>
      name === path
        ? { label: alias ?? name, note: alias ? `${kind} in ${path}` : kind, node: nodes.of(path) }
        : markAt(alias ?? name, `${kind} in ${path}`, path, line),
    ),
    notParsed: not_parsed.map(({ path, reason }) => ({ label: path, note: reason, node: nodes.of(path) })),
    routes: routes.map(({ method, route, name, path, line, symbol, isMounted }) => ({
      label: `${method} ${route}`,
      note: `${name} in ${path}:${line}${isMounted ? "" : "; where it is mounted is not known"}`,
      node: nodes.around(symbol ?? view.outline(path)?.atLine(line), path),
    })),
    change: review && changeOf(review, nodes, markAt),
    files,
    nodes: nodes.rows,
    ...edgesOf(view, nodes),
  };
  return { data, blocks };
}

/** Each restricted part gives way to a mark, on as many lines as it had. */
function shownText({ text, masked }: SourceText, symbols: readonly IndexedSymbol[]): string {
  const breaksIn = (start: number, end: number): string => text.slice(start, end).replace(/[^\n]/g, "");
  let [shown, at] = ["", 0];
  for (const mask of masked) {
    const symbol = symbols.find((each) => contains(mask, each));
    const start = symbol?.start ?? mask.start;
    const mark = `${symbol ? `${symbol.signature} ` : ""}[restricted]`;
    shown += text.slice(at, mask.start) + breaksIn(mask.start, start) + mark + breaksIn(start, mask.end);
    at = mask.end;
  }
  return shown + text.slice(at);
}

function edgesOf(view: IndexView, nodes: Nodes): Pick<MapData, "edges" | "looseCalls"> {
  const edges: number[] = [];
  const loose = new Map<string, number[]>();
  const names = view.symbolNames();
  for (const { path, symbols, language } of view.outlines()) {
    const seen = new Set<string>();
    const isNew = (key: string): boolean => seen.size < seen.add(key).size;
    const add = (from: number | undefined, to: number | undefined, line: number, kind: number): void => {
      if (from !== undefined && to !== undefined && isNew(`${from} ${to} ${kind}`))
        edges.push(from, to, line, kind);
    };
    for (const link of view.linksFrom(path)) {
      const { name, line, isCall, isCertain, kind, target, within } = link;
      const from = nodes.around(symbols[within], path);
      if (from === undefined || kind === "import") continue;
      if (target && (isCall || isCertain))
        add(
          from,
          nodes.of(view.targetOf(link)),
          line,
          !isCall ? EdgeKind.use : isCertain ? EdgeKind.call : EdgeKind.possibleCall,
        );
      else if (isCall && names.has(name) && isNew(`${from} ${name}`))
        getOrCreate(loose, `${language.family} ${name}`, () => []).push(from, line);
    }
    for (const used of filesUsedBy(view, path)) add(nodes.of(path), nodes.of(used), 0, EdgeKind.use);
    for (const type of symbols) {
      const bases = type.bases?.length && isTypeKind(type.kind) ? supertypesOf(view, type) : [];
      for (const member of bases.length > 0 ? type.file.childrenOf(type) : []) {
        if (member.kind !== "method" || hasFlag(member, "constructor")) continue;
        for (const overridden of bases.flatMap((base) => counterpartsIn(view, base, member)))
          add(nodes.of(member), nodes.of(overridden), member.startLine, EdgeKind.override);
      }
    }
  }
  return { edges, looseCalls: Object.fromEntries(loose) };
}

function changeOf(
  { base, files, changes, uses, selection, report, notes }: Review,
  nodes: Nodes,
  markAt: (label: string, note: string, path: string, line: number) => Mark,
): MapChange {
  const symbols = changes.flatMap(({ change, old, fresh, isImplied }) => {
    const symbol = fresh ?? old;
    return symbol && !isImplied ? { symbol, change, node: nodes.of(fresh) } : [];
  });
  const explained = new Set(symbols.map(({ symbol }) => symbol.file.path));
  return {
    base,
    changed: [
      ...symbols.map(({ symbol, change, node }) => ({
        label: symbol.qualifiedName,
        note: `${change} in ${symbol.file.path}`,
        node,
      })),
      ...files.flatMap(({ path, change }) =>
        explained.has(path) ? [] : { label: path, note: change, node: nodes.of(path) },
      ),
    ],
    reached: uses.map(({ user, path, line, of, isCertain }) => ({
      label: user?.qualifiedName ?? path,
      note: `${isCertain ? "uses" : "may use"} ${(of.old ?? of.fresh)?.qualifiedName} at ${path}:${line}`,
      node: nodes.around(user, path),
    })),
    tests: [...selection.tests.keys()].map((path) => ({ label: path, note: "", node: nodes.of(path) })),
    findings: report.findings.map(({ message, path, line }) =>
      markAt(message, `${path}:${line}`, path, line),
    ),
    notes,
  };
}
