// Elements are built from nodes and text. Nothing in the page is parsed as markup.

export type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | number | undefined>>;

const PAGE_LENGTH = 100;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled<Made extends Element>(
  element: Made,
  attributes: Attributes,
  children: readonly Child[],
): Made {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A list that grows on request, however long it is. Without items it shows `empty`, or is left out. */
export function section<Item>(
  title: string,
  items: readonly Item[],
  rowOf: (item: Item) => Child[],
  empty?: string,
  pageLength = PAGE_LENGTH,
): Child {
  if (items.length === 0 && empty === undefined) return undefined;
  const list = html("ul");
  const more = html("button", { type: "button" }, "Show more");
  const grow = (count: number): HTMLElement | undefined => {
    const rows = items
      .slice(list.childElementCount, list.childElementCount + count)
      .map((item) => html("li", {}, ...rowOf(item)));
    list.append(...rows);
    more.hidden = list.childElementCount === items.length;
    return rows[0];
  };
  grow(pageLength);
  more.addEventListener("click", () => grow(PAGE_LENGTH)?.querySelector("a")?.focus());
  const heading = html(
    "h3",
    {},
    title,
    items.length > 0 && html("small", {}, items.length.toLocaleString("en")),
  );
  return html(
    "section",
    { "aria-label": title },
    heading,
    items.length > 0 ? list : html("p", { class: "note" }, empty),
    more,
  );
}
