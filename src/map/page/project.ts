// The page's data, as a tree with edges.
import { getOrCreate } from "../../base/collections.ts";
import { directoryOf, fileNameOf } from "../../base/paths.ts";
import { EDGE_LENGTH, type MapData, type MapFile, type SourceBlock } from "../data.ts";

/** A folder, a file or a symbol. Folders get the ids after those of the data. */
export interface Item {
  readonly id: number;
  /** A path, or a qualified name. */
  readonly name: string;
  readonly kind: string;
  readonly line: number;
  readonly endLine: number;
  readonly children: Item[];
  readonly parent: Item | undefined;
  readonly file: MapFile | undefined;
  lines: number;
  role: string;
  /** Of itself or something in it. */
  mark?: "changed" | "reached";
}

export interface Edge {
  readonly other: Item;
  readonly line: number;
  readonly kind: number;
}

export async function readBlock<Value>(id: string): Promise<Value> {
  const { type, text } = document.getElementById(id) as HTMLScriptElement;
  if (type === "application/json") return JSON.parse(text) as Value;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return (await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json()) as Value;
}

export class Project {
  readonly data: MapData;
  readonly items: Item[] = [];
  readonly folders = new Map<string, Item>();
  readonly root: Item;

  constructor(data: MapData) {
    this.data = data;
    const folderAt = (path: string, role: string): Item =>
      getOrCreate(this.folders, path, () => {
        const parent = path === "" ? undefined : folderAt(directoryOf(path), role);
        const id = data.nodes.length + this.folders.size;
        const folder = {
          id,
          name: path || data.title,
          kind: "folder",
          line: 0,
          endLine: 0,
          lines: 0,
          children: [],
          parent,
          file: undefined,
          role,
        };
        parent?.children.push(folder);
        return folder;
      });
    this.root = folderAt("", "source");
    const files = new Map(data.files.map((file) => [file.node, file]));
    data.nodes.forEach(([name, kind, parentId, line, endLine], id) => {
      const file = files.get(id) ?? this.items[parentId]?.file;
      const role = file?.role ?? "source";
      const parent = this.items[parentId] ?? folderAt(directoryOf(name), role);
      const item = {
        id,
        name,
        kind,
        line,
        endLine,
        lines: Math.max(1, endLine - line + 1),
        children: [],
        parent,
        file,
        role,
      };
      parent.children.push(item);
      this.items.push(item);
      if (kind === "file") for (const folder of ancestorsOf(item)) folder.lines += item.lines;
    });
    for (const folder of this.folders.values()) this.items.push(folder);
    for (const mark of ["reached", "changed"] as const)
      for (const { node = -1 } of data.change?.[mark] ?? []) {
        const item = this.items[node];
        for (const each of item ? [item, ...ancestorsOf(item)] : []) each.mark = mark;
      }
  }

  fileOf(item: Item): Item | undefined {
    return this.items[item.file?.node ?? -1];
  }

  /** Scanning a million edges takes less time than indexing them would add to the start. */
  edges({ id }: Item, direction: "in" | "out"): Edge[] {
    const { edges } = this.data;
    const [own, far] = direction === "in" ? [1, 0] : [0, 1];
    const found: Edge[] = [];
    for (let at = 0; at < edges.length; at += EDGE_LENGTH) {
      const other = edges[at + own] === id && this.items[edges[at + far] ?? -1];
      if (other) found.push({ other, line: edges[at + 2] ?? 0, kind: edges[at + 3] ?? 0 });
    }
    return found;
  }

  /** The calls of its name on a receiver of unknown type. */
  looseCallers(item: Item): Omit<Edge, "kind">[] {
    const pairs = this.data.looseCalls[`${item.file?.family} ${item.name.split(".").at(-1)}`] ?? [];
    return pairs.flatMap((id, at) => {
      const other = at % 2 === 0 && this.items[id];
      return other ? { other, line: pairs[at + 1] ?? 0 } : [];
    });
  }

  async sourceOf({ file }: Item): Promise<string | undefined> {
    return file?.block === undefined
      ? undefined
      : (await readBlock<SourceBlock>(`sources-${file.block}`))[file.node];
  }
}

/** Outermost first. */
export function ancestorsOf({ parent }: Item): Item[] {
  return parent ? [...ancestorsOf(parent), parent] : [];
}

/** Without what its parent's name says. */
export function shortName({ name, kind, parent }: Item): string {
  if (kind === "file" || kind === "folder") return fileNameOf(name);
  return parent && parent.kind !== "file" && name.startsWith(`${parent.name}.`)
    ? name.slice(parent.name.length + 1)
    : name;
}

export function linkTo({ id }: Item, line?: number): string {
  return `#code/${id}${line ? `/${line}` : ""}`;
}
