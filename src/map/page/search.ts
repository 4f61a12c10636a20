import { html } from "./dom.ts";
import { type Item, type Project, linkTo } from "./project.ts";

const MAX_RESULTS = 30;

/** A combobox over the names of all folders, files and symbols. */
export function searchBox(project: Project): { box: HTMLElement; input: HTMLInputElement } {
  const input = html("input", {
    role: "combobox",
    "aria-label": "Search",
    "aria-controls": "results",
    "aria-expanded": "false",
    placeholder: "Search symbols and files  /",
    autocomplete: "off",
    spellcheck: "false",
  });
  const list = html("div", { id: "results", role: "listbox", "aria-label": "Results", hidden: "" });
  let names: string[] | undefined;
  let [results, active]: [Item[], number] = [[], 0];

  const setOpen = (isOpen: boolean): void => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const activate = (at: number): void => {
    active = Math.max(0, Math.min(at, results.length - 1));
    list.querySelectorAll("a").forEach((option, index) => (option.ariaSelected = String(index === active)));
    input.setAttribute("aria-activedescendant", `result-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  };
  const update = (): void => {
    const words = input.value.toLowerCase().match(/\S+/g) ?? [];
    const found =
      words.length > 0
        ? matching(project, (names ??= project.items.map(({ name }) => name.toLowerCase())), words)
        : [];
    results = found.slice(0, MAX_RESULTS);
    const options = results.map((item, at) =>
      html(
        "a",
        { id: `result-${at}`, role: "option", href: linkTo(item), tabindex: -1 },
        item.name,
        html(
          "small",
          {},
          item.file && item.kind !== "file" ? `${item.kind} in ${project.fileOf(item)?.name}` : item.kind,
        ),
      ),
    );
    const rest =
      found.length === 0
        ? "No name matches."
        : found.length > MAX_RESULTS
          ? `${found.length - MAX_RESULTS} more. Add a word of the name or path.`
          : "";
    list.replaceChildren(...options, ...(rest ? [html("p", { class: "note" }, rest)] : []));
    setOpen(words.length > 0);
    activate(0);
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("blur", () => setOpen(false));
  // A press must not take the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp")
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === "Enter") list.querySelectorAll("a")[active]?.click();
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  });
  return { box: html("div", { role: "search" }, input, list), input };
}

/** One word must be in the name, and the others there or in the path. Whole names come first, and the product before its tests. */
function matching({ items }: Project, names: readonly string[], words: readonly string[]): Item[] {
  const tiers: Item[][] = Array.from({ length: 6 }, () => []);
  for (const item of items) {
    const name = names[item.id] ?? "";
    const word = words.find((each) => name.includes(each));
    if (
      word === undefined ||
      !words.every((each) => name.includes(each) || names[item.file?.node ?? -1]?.includes(each))
    )
      continue;
    const at = name.lastIndexOf(word);
    const startsPart = at === 0 || "./".includes(name.charAt(at - 1));
    const closeness = !startsPart ? 2 : at + word.length === name.length ? 0 : 1;
    tiers[2 * closeness + Number(item.role !== "source")]?.push(item);
  }
  return tiers.flat();
}
