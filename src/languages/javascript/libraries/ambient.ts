// The declarations that hold everywhere: the language's, the browser's, Node's and those of @types packages.
import { isAbsolute, posix } from "node:path";
import { getOrCreate } from "../../../base/collections.ts";
import { ancestorsOf, directoryOf, isWithin } from "../../../base/paths.ts";
import type { Globals, LibraryDisk } from "../../../model/checks.ts";
import type { Outline, SymbolFact } from "../../../model/facts.ts";
import { foldersUpFrom } from "../../../syntax/library-paths.ts";
import { splitSpecifier } from "../modules/packages.ts";
import { dialectOf } from "../parse.ts";
import { fileInPackage, installedFolder, typesPackageOf } from "./packages.ts";

/** What a file may declare, found without parsing it. */
interface Scan {
  readonly names: string[];
  readonly modules: string[];
  readonly paths: string[];
  readonly types: string[];
}

interface Index {
  readonly scans: readonly (readonly [path: string, scan: Scan])[];
  readonly names: Map<string, string[]>;
  readonly modules: Map<string, string[]>;
}

const DECLARATION =
  /^[ \t]*(?:(?:declare|export|abstract|as) )*(?:interface|var|let|const|function|class|namespace|type|enum) ([\w$]+)/gm;

export class AmbientDeclarations implements Globals {
  readonly areMerged = true;
  readonly #disk: LibraryDisk;
  readonly #folder: string;
  readonly #requestedTypes: readonly string[];
  #index: Index | undefined;

  /** `requestedTypes` are the packages that a config or a reference comment makes global. */
  constructor(folder: string, requestedTypes: readonly string[], disk: LibraryDisk) {
    this.#disk = disk;
    this.#folder = folder;
    this.#requestedTypes = requestedTypes;
  }

  filesDeclaring(name: string): readonly string[] {
    const files = this.#indexed().names.get(name) ?? [];
    // A worker's declarations, and Node's of the web, repeat the page's.
    const others = files.filter(
      (path) => !/\/lib\.webworker|\/node\/(?:web-globals\/(?!timers)|dom-events)/.test(path),
    );
    return others.some((path) => path.includes("/lib.dom")) ? others : files;
  }

  filesDeclaringModule(specifier: string): readonly string[] {
    return this.#indexed().modules.get(specifier) ?? [];
  }

  moduleNames(): Iterable<string> {
    return this.#indexed().modules.keys();
  }

  isGlobal(symbol: SymbolFact & { signature: string }, file: Outline & { path: string }): boolean {
    return (
      isDeclaredGlobally(symbol, file) && (symbol.kind === "interface" || !this.#isOfOtherPackage(file.path))
    );
  }

  isPredeclared(name: string): boolean {
    return name === "globalThis" || name === "arguments" || name === "intrinsic";
  }

  names(): Iterable<string> {
    return this.#indexed().names.keys();
  }

  /** What one package of a monorepo takes for `expect`, the next need not. Interfaces only add members. */
  #isOfOtherPackage(path: string): boolean {
    const { root } = this.#disk;
    const home = isAbsolute(path)
      ? undefined
      : ancestorsOf(path).find((folder) => this.#disk.isFile(posix.join(root, folder, "package.json")));
    return home !== undefined && !isWithin(posix.join(root, home), this.#folder);
  }

  #indexed(): Index {
    if (this.#index) return this.#index;
    const disk = this.#disk;
    const scans: [string, Scan][] = [];
    const entryOf = (name: string, from: string): string[] => {
      const [owner, subpath] = splitSpecifier(name);
      const folder = installedFolder(typesPackageOf(owner), from, disk) ?? installedFolder(owner, from, disk);
      return [(folder && fileInPackage(folder, subpath, disk)) ?? []].flat();
    };
    const installed = foldersUpFrom(this.#folder).flatMap((each) => disk.list(`${each}/node_modules/@types`));
    const bundledNode = installed.includes("node") ? [] : [`${disk.assets}/node/index.d.ts`];
    const files = new Set([
      ...disk.list(`${disk.assets}/typescript`).map((name) => `${disk.assets}/typescript/${name}`),
      ...bundledNode,
      ...[...installed, ...this.#requestedTypes].flatMap((name) => entryOf(name, this.#folder)),
    ]);
    for (const path of files) {
      const scan = path.endsWith("ts") ? disk.derive(path, "declarations", scanDeclarations) : undefined;
      if (!scan) continue;
      scans.push([path, scan]);
      for (const other of scan.paths) files.add(posix.join(directoryOf(path), other));
      for (const other of scan.types.filter((name) => name !== "node"))
        for (const entry of entryOf(other, directoryOf(path))) files.add(entry);
    }
    return (this.#index = indexOf(scans));
  }
}

function isDeclaredGlobally(
  symbol: SymbolFact & { signature: string },
  file: Outline & { path: string },
): boolean {
  const parent = file.symbols[symbol.parent];
  if (parent) return parent.name === "global" && parent.kind === "namespace";
  const isBlock = symbol.kind === "namespace" && /["']|\bglobal$/.test(symbol.signature);
  return !isBlock && dialectOf(file.path) === "dts" && file.module.traits?.includes("script") === true;
}

let latestIndex: Index | undefined;

/** A scan stays one object while its file is unchanged, so the next call can mostly reuse the index. */
function indexOf(scans: Index["scans"]): Index {
  const isSame = ([path, scan]: Index["scans"][number], at: number): boolean =>
    scans[at]?.[0] === path && scans[at][1] === scan;
  if (latestIndex?.scans.length === scans.length && latestIndex.scans.every(isSame)) return latestIndex;
  const index: Index = { scans, names: new Map(), modules: new Map() };
  for (const [path, scan] of scans) {
    for (const name of scan.names) getOrCreate(index.names, name, () => []).push(path);
    for (const name of scan.modules) getOrCreate(index.modules, name, () => []).push(path);
  }
  return (latestIndex = index);
}

export function scanDeclarations(text: string): Scan {
  const captured = (pattern: RegExp, within = text): string[] => [
    ...new Set([...within.matchAll(pattern)].map((match) => match[1] ?? "")),
  ];
  const isModule = /^(?:import|export)\b/m.test(text);
  const globalBlocks = [...text.matchAll(/^([ \t]*)(?:declare )?global \{(?:.*\}\s*$|[^]*?^\1\})/gm)];
  const outermost = isModule ? "" : text.replace(/^declare module ["'][^]*?^\}/gm, "");
  return {
    names: captured(
      DECLARATION,
      [outermost, ...globalBlocks.map(([block]) => block.replace("{", "{\n"))].join("\n"),
    ),
    modules: isModule ? [] : captured(/^declare module ["']([^"']+)/gm),
    paths: captured(/^\/\/\/ *<reference path=["']([^"']+)/gm),
    types: captured(/^\/\/\/ *<reference types=["']([^"']+)/gm),
  };
}
