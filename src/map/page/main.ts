// The address says what is shown, so the browser's history and bookmarks work.
import type { MapData, Mark } from "../data.ts";
import { detailsOf } from "./details.ts";
import { type Child, counted, html, section } from "./dom.ts";
import { packagesView } from "./packages.ts";
import { type Item, Project, ancestorsOf, linkTo, readBlock, shortName } from "./project.ts";
import { searchBox } from "./search.ts";
import { drawTreemap } from "./treemap.ts";

const MIN_MEMBERS = 5;

function listsOf(project: Project): Map<string, () => Child[]> {
  const { languages, entryPoints, commands, notParsed, routes, change } = project.data;
  const marks = (title: string, rows: readonly Mark[], empty?: string): Child =>
    section(
      title,
      rows,
      ({ label, note, node = -1 }) => {
        const item = project.items[node];
        return [item ? html("a", { href: linkTo(item) }, label) : label, html("small", {}, note)];
      },
      empty,
    );
  const views = new Map<string, () => Child[]>();
  views.set("packages", () => packagesView(project));
  views.set("overview", () => [
    section("Languages", languages, ({ name, files, lines }) => [
      name,
      html("small", {}, `${counted(files, "file")}, ${counted(lines, "line")}`),
    ]),
    marks("Entry points", entryPoints, "None found."),
    section("Commands", commands, (command) => [html("code", {}, command)], "None found."),
    marks("Not parsed", notParsed),
  ]);
  if (routes.length > 0) views.set("routes", () => [marks("Routes", routes)]);
  if (change)
    views.set("changes", () => [
      marks(`Changed since ${change.base}`, change.changed, "Nothing."),
      marks("Findings", change.findings),
      marks("Reached", change.reached, "No other code was found to use it."),
      marks("Tests to run", change.tests),
      section("Not covered", change.notes, (note) => [note]),
    ]);
  return views;
}

/** A symbol is shown in its file, unless it has enough in it to fill the map. */
function surroundingsOf(project: Project, item: Item): Item {
  const whole = item.children.length >= MIN_MEMBERS ? item : project.fileOf(item);
  return whole?.children.length === 0 ? (whole.parent ?? whole) : (whole ?? item);
}

function start(project: Project): void {
  const lists = listsOf(project);
  const tabs = ["code", ...lists.keys()].map((name) =>
    html("a", { href: `#${name}` }, name.charAt(0).toUpperCase() + name.slice(1)),
  );
  const { box, input } = searchBox(project);
  const main = html("main", { tabindex: -1 });
  const tiles = html("div", { class: "treemap", role: "group", "aria-label": "Treemap" });
  let selected: Item | undefined;
  const draw = (): void => selected && drawTreemap(tiles, surroundingsOf(project, selected), selected);

  async function show(): Promise<void> {
    const address = location.hash;
    const [name = "", id, line] = address.slice(1).split("/");
    const list = lists.get(name);
    for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${list ? name : "code"}` ? "page" : null;
    selected = list ? undefined : (project.items[Number(id)] ?? project.root);
    if (!selected) return main.replaceChildren(html("div", { class: "lists" }, ...(list?.() ?? [])));

    const trail = [...ancestorsOf(selected), selected].map((item) =>
      html("a", { href: linkTo(item) }, shortName(item)),
    );
    const details = await detailsOf(project, selected, Number(line));
    if (address !== location.hash) return;
    const legend =
      project.data.change &&
      html(
        "p",
        { class: "legend" },
        ...["changed", "reached"].map((mark) => html("small", { class: mark }, mark)),
      );
    main.replaceChildren(
      html("div", { class: "code" }, html("nav", { "aria-label": "Place" }, ...trail), legend, tiles),
      details,
    );
    draw();
    details.querySelector("mark")?.scrollIntoView({ block: "center" });
    // Tab goes on among the tiles of a folder, and among the callers of a symbol.
    (selected.file ? details.querySelector("h2") : trail.at(-1))?.focus({ preventScroll: true });
  }

  document.title = `${project.data.title} · Pleat map`;
  document.body.append(
    html(
      "header",
      {},
      html("h1", {}, project.data.title),
      html("nav", { "aria-label": "Views" }, ...tabs),
      box,
    ),
    main,
  );
  addEventListener("hashchange", () => void show());
  addEventListener("resize", draw);
  addEventListener("keydown", (event) => {
    if (event.target === input || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && selected?.parent) location.hash = linkTo(selected.parent);
    if (event.key !== "/") return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  void show();
}

readBlock<MapData>("data")
  .then((data) => start(new Project(data)))
  .catch((error: unknown) => document.body.append(`This map cannot be shown: ${String(error)}`));
