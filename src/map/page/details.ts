// The panel beside the treemap.
import { uniqueBy } from "../../base/collections.ts";
import { EdgeKind } from "../data.ts";
import { type Child, counted, html, section } from "./dom.ts";
import { type Edge, type Item, type Project, linkTo, shortName } from "./project.ts";

const FIRST_ROWS = 12;
/** Lines are laid out in runs, and the browser skips the runs that are out of sight. */
const RUN_LENGTH = 200;

export async function detailsOf(
  project: Project,
  item: Item,
  line: number | undefined,
): Promise<HTMLElement> {
  const file = project.fileOf(item);
  const isSymbol = file !== undefined && file !== item;
  const place = isSymbol ? `${file.name}:${item.line}` : counted(item.lines, "line");
  const text = await project.sourceOf(item);
  const inside = (child: Item): Child[] => [
    html("a", { href: linkTo(child) }, shortName(child) + (child.kind === "folder" ? "/" : "")),
    html("small", {}, `${child.kind}, ${counted(child.lines, "line")}`),
  ];
  const children = file ? item.children : item.children.toSorted((a, b) => b.lines - a.lines);
  return html(
    "aside",
    { "aria-label": "Details" },
    html("h2", { tabindex: -1 }, item.name, item.mark && html("small", { class: item.mark }, item.mark)),
    html(
      "p",
      { class: "note" },
      `${item.kind} · ${place}${item.file?.problem ? ` · ${item.file.problem}` : ""}`,
    ),
    text !== undefined && sourceOf(text, item, line),
    ...(file ? relationsOf(project, item, isSymbol) : []),
    section("Contains", children, inside),
  );
}

function sourceOf(text: string, item: Item, marked: number | undefined): HTMLElement {
  const lines = text.split(/\r?\n/).slice(item.line - 1, item.endLine);
  const source = html("pre", { tabindex: 0, role: "region", "aria-label": "Source" });
  for (let first = 0; first < lines.length; first += RUN_LENGTH) {
    const run = lines.slice(first, first + RUN_LENGTH).map((content, at) => {
      const number = item.line + first + at;
      return html(number === marked ? "mark" : "span", { "data-line": number }, `${content}\n`);
    });
    source.append(html("code", { class: lines.length > RUN_LENGTH ? "run" : undefined }, ...run));
  }
  return source;
}

function relationsOf(project: Project, item: Item, isSymbol: boolean): Child[] {
  const [incoming, outgoing] = [project.edges(item, "in"), project.edges(item, "out")];
  const having = (edges: readonly Edge[], kind: number): Edge[] => edges.filter((edge) => edge.kind === kind);
  const list = (
    title: string,
    edges: readonly Omit<Edge, "kind">[],
    isAtUse: boolean,
    empty?: string,
  ): Child =>
    section(
      title,
      // The product's code has the lowest ids.
      uniqueBy(edges, ({ other }) => other).sort((a, b) => a.other.id - b.other.id),
      ({ other, line }) => [
        html("a", { href: linkTo(other, isAtUse ? line : undefined) }, other.name),
        (other.kind !== "file" || line > 0) &&
          html("small", {}, `${project.fileOf(other)?.name}:${isAtUse ? line : other.line}`),
      ],
      empty,
      FIRST_ROWS,
    );
  const overridden = having(outgoing, EdgeKind.override);
  const dispatched = overridden.flatMap(({ other }) => having(project.edges(other, "in"), EdgeKind.call));
  const possible = [
    ...having(incoming, EdgeKind.possibleCall),
    ...dispatched,
    ...(isSymbol ? project.looseCallers(item) : []),
  ];
  const isCallable = item.kind === "function" || item.kind === "method";
  return [
    list(
      "Callers",
      having(incoming, EdgeKind.call),
      true,
      isCallable ? "None is certain in the index. pleat refs looks further." : undefined,
    ),
    list("Possible callers", possible, true),
    list("Callees", having(outgoing, EdgeKind.call), false),
    list("Possible callees", having(outgoing, EdgeKind.possibleCall), false),
    list("Overrides", overridden, false),
    list("Overridden by", having(incoming, EdgeKind.override), false),
    list("Used by", having(incoming, EdgeKind.use), true),
    list("Uses", having(outgoing, EdgeKind.use), false),
  ];
}
