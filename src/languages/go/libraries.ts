// Finds packages in GOROOT, vendor/ and the module cache. The `go` command is never run.
import { homedir } from "node:os";
import { wordSet } from "../../base/text.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf, isWithin } from "../../base/paths.ts";
import type {
  CheckedProject,
  Dependency,
  Globals,
  Libraries,
  LibraryDisk,
  LibraryLookup,
} from "../../model/checks.ts";
import { foldersInVariable, withForwardSlashes } from "../../syntax/library-paths.ts";
import { type GoManifest, parseManifest } from "./manifest.ts";
import { BASIC_TYPES, OPEN_TYPES, guessedPackageNames, isTestFile } from "./names.ts";

const PREDECLARED = new Set([
  ...BASIC_TYPES,
  ...OPEN_TYPES,
  ...wordSet(`true false iota nil append cap clear close complex copy delete imag len make max min new panic
  print println real recover`),
]);

const GLOBALS: Globals = {
  areMerged: false,
  filesDeclaring: () => [],
  isGlobal: () => false,
  isPredeclared: (name) => PREDECLARED.has(name),
  names: () => PREDECLARED,
};

/** A path in go.mod or in an import comes from the project, and must not climb out of the folder it is put in. */
const PLAIN_PATH = /^[\w~+-][\w.~+-]*(?:\/[\w~+-][\w.~+-]*)*$/;

export class GoLibraries implements Libraries {
  readonly globals = GLOBALS;
  readonly #disk: LibraryDisk;
  readonly #manifestPath: string;
  readonly #manifest: GoManifest | undefined;
  readonly #vendor: string;
  readonly #standard: string | undefined;
  readonly #moduleCache: string;
  readonly #isInWorkspace: boolean;

  constructor(folder: string, project: CheckedProject) {
    const { disk } = project;
    this.#disk = disk;
    this.#manifestPath = childPath(folder, "go.mod");
    const text = project.text(this.#manifestPath);
    this.#manifest = text === undefined ? undefined : parseManifest(text);
    this.#isInWorkspace = project.filesNamed("go.work").length > 0;
    this.#vendor = `${disk.root}/${childPath(folder, "vendor")}`;
    const home = withForwardSlashes(homedir());
    const saved = savedSettings(home, disk);
    const setting = (name: string): string | undefined => foldersInVariable(name)[0] ?? saved.get(name);
    const roots = [setting("GOROOT"), ...disk.programs("go").map((path) => directoryOf(directoryOf(path)))];
    this.#standard = [...roots, "/usr/local/go", "/usr/lib/go"]
      .flatMap((root) => (root === undefined ? [] : [`${root}/src`, `${root}/go/src`, `${root}/libexec/src`]))
      .find((source) => disk.isDirectory(`${source}/fmt`));
    this.#moduleCache = setting("GOMODCACHE") ?? `${setting("GOPATH") ?? `${home}/go`}/pkg/mod`;
    for (const each of [this.#standard, this.#moduleCache]) if (each) disk.trust(each);
  }

  find(specifier: string, fromPath: string): LibraryLookup {
    if (specifier === "C" || specifier === "unsafe")
      return { found: "opaque", reason: "the compiler provides it" };
    if (!PLAIN_PATH.test(specifier)) return { found: "missing" };
    const standard = this.#standard;
    const places = [
      ...(standard ? [standard] : []),
      standard && isWithin(standard, fromPath) ? `${standard}/vendor` : this.#vendor,
    ];
    const near = places.map((place) => this.#packageAt(`${place}/${specifier}`)).find(Boolean);
    if (near) return near;

    const modules = [specifier, ...ancestorsOf(specifier)].filter((path) =>
      this.#manifest?.requires.has(path),
    );
    for (const modulePath of modules) {
      const folder = this.#folderOf(modulePath);
      if (!folder)
        return { found: "unknown", reason: `${modulePath} is required, but not in the module cache` };
      const found = this.#packageAt(folder + specifier.slice(modulePath.length));
      if (found) return found;
    }
    if (modules.length > 0) return { found: "missing", reason: `${modules[0]} has no such package` };
    const [first = ""] = specifier.split("/");
    if (!first.includes(".")) {
      if (!standard) return { found: "unknown", reason: "Go is not installed" };
      const isStandardPath = first === specifier || this.#disk.isDirectory(`${standard}/${first}`);
      if (this.#manifest || isStandardPath)
        return { found: "missing", reason: "the standard library lacks it" };
    }
    if (!this.#manifest || this.#isInWorkspace || this.#manifest.modulePath === "std")
      return { found: "unknown", reason: "no go.mod says where it comes from" };
    return { found: "missing", reason: "go.mod requires no module that has it" };
  }

  similarModules(specifier: string): string[] {
    const required = [...(this.#manifest?.requires.keys() ?? [])];
    const owner = required.find((modulePath) => specifier.startsWith(`${modulePath}/`));
    const folder = owner && this.#folderOf(owner);
    const inOwner = folder ? this.#foldersBelow(folder).map((path) => `${owner}/${path}`) : [];
    return [...required, ...inOwner, ...this.#standardPackages()];
  }

  modulesCalled(name: string): string[] {
    const candidates = [...this.#standardPackages(), ...(this.#manifest?.requires.keys() ?? [])];
    return candidates.filter((path) => guessedPackageNames(path)[0] === name);
  }

  splitApiName(name: string): { specifier: string; members: string[] }[] {
    const [, specifier, rest] = /^((?:.*\/)?[^./]+(?:\.v\d+)?)(?:\.(.+))?$/.exec(name) ?? [];
    if (specifier === undefined) return [];
    const specifiers = new Set([specifier, ...this.modulesCalled(specifier)]);
    return [...specifiers].map((each) => ({ specifier: each, members: rest?.split(".") ?? [] }));
  }

  dependencies(): Dependency[] {
    return [...(this.#manifest?.requires ?? [])].map(([name, version]) => ({
      name,
      manifest: this.#manifestPath,
      isInstalled:
        this.#folderOf(name) !== undefined ||
        (PLAIN_PATH.test(name) && this.#disk.isDirectory(`${this.#vendor}/${name}`)),
      version,
      specifiers: [name],
    }));
  }

  #folderOf(modulePath: string): string | undefined {
    const { path, version } = this.#manifest?.replaces.get(modulePath) ?? {
      path: modulePath,
      version: this.#manifest?.requires.get(modulePath),
    };
    if (!version || !PLAIN_PATH.test(path) || !/^v[\w.+-]+$/.test(version)) return undefined;
    const escaped = `${path}@${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
    const folder = `${this.#moduleCache}/${escaped}`;
    return this.#disk.isDirectory(folder) ? folder : undefined;
  }

  /** With the files of every platform, as the project's own code may be for any. */
  #packageAt(folder: string): LibraryLookup | undefined {
    const names = this.#disk.list(folder).filter((name) => name.endsWith(".go") && !isTestFile(name));
    if (names.length === 0) return undefined;
    return { found: "module", scope: `go:${folder}`, files: names.map((name) => `${folder}/${name}`) };
  }

  #standardPackages(): string[] {
    return this.#standard ? this.#foldersBelow(this.#standard) : [];
  }

  /** Relative paths, shallowest first. */
  #foldersBelow(top: string): string[] {
    const found = [""];
    for (const folder of found) {
      if (folder.split("/").length > 3) break;
      const names = this.#disk
        .list(folder === "" ? top : `${top}/${folder}`)
        .filter((name) => /^[a-z][\w-]*$/.test(name));
      const inner = names.map((name) => childPath(folder, name));
      found.push(...inner.filter((path) => !/^(?:cmd|internal|testdata|vendor)$/.test(fileNameOf(path))));
    }
    return found.slice(1);
  }
}

/** What `go env -w` has saved. */
function savedSettings(home: string, disk: LibraryDisk): Map<string, string> {
  const folders = [
    ...foldersInVariable("XDG_CONFIG_HOME"),
    ...foldersInVariable("APPDATA"),
    `${home}/.config`,
    `${home}/Library/Application Support`,
  ];
  const path = folders.map((folder) => `${folder}/go/env`).find((each) => disk.isFile(each));
  if (path) disk.trust(path);
  const rows = [...((path && disk.text(path)) ?? "").matchAll(/^(\w+)=(.+?)\r?$/gm)];
  return new Map(rows.map(([, name = "", value = ""]) => [name, withForwardSlashes(value)]));
}
