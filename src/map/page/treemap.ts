import { hierarchy, treemap } from "d3-hierarchy";
import { counted, html } from "./dom.ts";
import { type Item, linkTo, shortName } from "./project.ts";

/** What is smaller than this many pixels shares one tile, so their number depends on the screen alone. */
const MIN_AREA = 320;
const MIN_OPEN_SIDE = 56;
const HEADING = 19;
const MAX_DEPTH = 3;
/** Their inner functions are a small part of them, and would fill their tiles. */
const ROUTINES = new Set(["function", "method", "test"]);
const HUES = [255, 160, 305, 70, 200, 350, 120, 280];

interface Tile {
  readonly item?: Item;
  readonly lines: number;
  readonly children?: readonly Tile[];
}

/** Draws what is in `focus`, each thing as large as its lines are many. */
export function drawTreemap(host: HTMLElement, focus: Item, selected: Item): void {
  const tiles = document.createDocumentFragment();
  const draw = (
    parent: Item,
    [x, y, width, height]: readonly [number, number, number, number],
    depth: number,
    hue?: number,
  ): void => {
    const total = parent.children.reduce((sum, { lines }) => sum + lines, 0);
    const isVisible = (item: Item): boolean => (item.lines / total) * width * height >= MIN_AREA;
    const large = parent.children.filter(isVisible).sort((a, b) => b.lines - a.lines);
    const rest = total - large.reduce((sum, { lines }) => sum + lines, 0);
    const children = [
      ...large.map((item) => ({ item, lines: item.lines })),
      ...(rest > 0 ? [{ lines: rest }] : []),
    ];
    const layout = treemap<Tile>()
      .size([width, height])
      .paddingInner(depth === 0 ? 4 : 2)
      .round(true);
    layout(hierarchy<Tile>({ lines: 0, children }).sum(({ lines }) => lines)).children?.forEach(
      ({ data: { item }, x0, y0, x1, y1 }, at) => {
        const own = hue ?? HUES[at % HUES.length];
        const tile = item
          ? tileOf(item, selected, depth)
          : html("span", { class: "tile rest" }, `${parent.children.length - large.length} smaller`);
        Object.assign(tile.style, {
          left: `${x + x0}px`,
          top: `${y + y0}px`,
          width: `${x1 - x0}px`,
          height: `${y1 - y0}px`,
        });
        tile.style.setProperty("--hue", String(own));
        tile.style.setProperty("--depth", String(depth));
        tile.classList.toggle("unlabelled", x1 - x0 < 30 || y1 - y0 < 16);
        tiles.append(tile);
        if (
          item &&
          !ROUTINES.has(item.kind) &&
          depth + 1 < MAX_DEPTH &&
          Math.min(x1 - x0, y1 - y0) > MIN_OPEN_SIDE
        )
          draw(
            innermost(item),
            [x + x0 + 3, y + y0 + HEADING, x1 - x0 - 6, y1 - y0 - HEADING - 3],
            depth + 1,
            hue === undefined && item.lines > total / 2 ? undefined : own,
          );
      },
    );
  };
  draw(innermost(focus), [0, 0, host.clientWidth, host.clientHeight], 0);
  host.replaceChildren(tiles);
}

/** A chain of folders with nothing else in them is one step. */
function innermost(item: Item): Item {
  const [only] = item.children;
  return only?.kind === "folder" && item.children.length === 1 ? innermost(only) : item;
}

function tileOf(item: Item, selected: Item, depth: number): HTMLElement {
  const inner = innermost(item);
  const label =
    item.kind === "folder" ? `${shortName(item)}${inner.name.slice(item.name.length)}/` : shortName(item);
  return html(
    "a",
    {
      href: linkTo(inner),
      class: `tile ${item.role} ${item.mark ?? ""}`,
      title: `${inner.name}: ${item.kind}, ${counted(item.lines, "line")}${item.mark ? `, ${item.mark}` : ""}`,
      "aria-current": item === selected ? "true" : undefined,
      // The keyboard goes down one level at a time.
      tabindex: depth === 0 ? undefined : -1,
    },
    label,
  );
}
