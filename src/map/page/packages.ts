import { Graph, layout } from "@dagrejs/dagre";
import type { MapPackage } from "../data.ts";
import { type Child, counted, html, section, svg } from "./dom.ts";
import { type Project, linkTo } from "./project.ts";

const MAX_DRAWN = 40;
/** Up to this many arrows can all be told apart. */
const FEW_ARROWS = 24;
const BOX = { height: 44, padding: 28, character: 7.6, minWidth: 96 };

type Arrow = readonly [from: string, to: string, rank: number];
type Point = { readonly x: number; readonly y: number };

export function packagesView(project: Project): Child[] {
  const { packages } = project.data;
  const hrefOf = ({ path }: MapPackage): string => linkTo(project.folders.get(path) ?? project.root);
  const own = packages.filter(({ role }) => role === "source");
  const levels = [own.filter(({ part_of }) => !part_of), own.filter(({ part_of }) => part_of)];
  return [
    ...levels.map((peers) => peers.length > 1 && diagramOf(peers, hrefOf)),
    section(
      "Packages",
      packages,
      (each) => [
        html("a", { href: hrefOf(each) }, each.name),
        html("small", {}, `${counted(each.files, "file")}${each.role === "source" ? "" : `, ${each.role}`}`),
        each.dependencies.length > 0 &&
          html("div", { class: "note" }, `depends on ${each.dependencies.join(", ")}`),
      ],
      "No code was found.",
    ),
  ];
}

function diagramOf(peers: readonly MapPackage[], hrefOf: (each: MapPackage) => string): HTMLElement {
  // The layout keeps its nodes in a plain object, where a package called `constructor` would not be at home.
  const drawn = new Map(peers.slice(0, MAX_DRAWN).map((each) => [`:${each.name}`, each]));
  const all = [...drawn]
    .flatMap(([from, { dependencies }]) => dependencies.map((to, rank): Arrow => [from, `:${to}`, rank]))
    .filter(([, to]) => drawn.has(to));
  const arrows = all.length > FEW_ARROWS ? withoutImplied(all) : all;
  const graph = new Graph().setGraph({ ranksep: 36, nodesep: 18, marginx: 4, marginy: 4 });
  const widthOf = ({ name }: MapPackage): number =>
    Math.max(BOX.minWidth, name.length * BOX.character + BOX.padding);
  for (const [id, each] of drawn) graph.setNode(id, { width: widthOf(each), height: BOX.height });
  for (const [from, to] of arrows) graph.setEdge(from, to, {});
  layout(graph);

  const lines = arrows.map(([from, to]) => {
    const { points } = graph.edge(from, to) as { points: Point[] };
    return svg("polyline", {
      points: points.map(({ x, y }) => `${x},${y}`).join(" "),
      "marker-end": "url(#tip)",
    });
  });
  const boxes = [...drawn].map(([id, each]) => {
    const [{ x, y }, width] = [graph.node(id) as Point, widthOf(each)];
    return svg(
      "a",
      { href: hrefOf(each) },
      svg("rect", { x: x - width / 2, y: y - BOX.height / 2, width, height: BOX.height, rx: 6 }),
      svg("text", { x, y: y - 2 }, each.name),
      svg("text", { x, y: y + 13, class: "size" }, counted(each.lines, "line")),
    );
  });
  const tip = svg(
    "marker",
    { id: "tip", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0 0L8 4L0 8z" }),
  );
  const { width, height } = graph.graph() as { width: number; height: number };
  const caption = [
    "An arrow points at what a package depends on.",
    arrows.length < all.length ? "Those that follow from others are left out; the list has them all." : [],
    drawn.size < peers.length ? `These are the ${drawn.size} largest of ${peers.length}.` : [],
  ];
  return html(
    "figure",
    {},
    html("figcaption", { class: "note" }, caption.flat().join(" ")),
    svg("svg", { width, height }, tip, ...lines, ...boxes),
  );
}

/** Drops each arrow whose end can be reached without it. The least used go first, so a cycle keeps its main arrows. */
function withoutImplied(arrows: readonly Arrow[]): Arrow[] {
  const kept = new Set(arrows);
  for (const arrow of arrows.toSorted((a, b) => b[2] - a[2])) {
    kept.delete(arrow);
    const reached = new Set([arrow[0]]);
    for (const at of reached) for (const [from, to] of kept) if (from === at) reached.add(to);
    if (!reached.has(arrow[1])) kept.add(arrow);
  }
  return [...kept];
}
