import { builtinModules, isBuiltin } from "node:module";
import { isAbsolute, posix } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { uniqueBy } from "../../../base/collections.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../../../base/paths.ts";
import { wordSet } from "../../../base/text.ts";
import type {
  CheckedProject,
  Dependency,
  Libraries,
  LibraryDisk,
  LibraryLookup,
} from "../../../model/checks.ts";
import { dottedSplits } from "../../../syntax/library-paths.ts";
import { type JsonObject, asObject, stringsOf } from "../modules/manifests.ts";
import { splitSpecifier } from "../modules/packages.ts";
import { AmbientDeclarations, scanDeclarations } from "./ambient.ts";
import { findAugmentation } from "./augmentations.ts";
import {
  fileInPackage,
  installedFolder,
  isTyped,
  lookupOfFile,
  manifestIn,
  moduleFile,
  subpathsOf,
  typesPackageOf,
} from "./packages.ts";

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const OFTEN_ADDED_TO = wordSet("Window Navigator ImportMeta Request RequestInit Response ResponseInit");
/** By assertion libraries to every value, by RxJS to `Symbol`, and by reflect-metadata to `Reflect`. */
const OFTEN_ADDED = /^(?:should|observable)$|^(?:get|has|define|delete)(?:Own)?Metadata(?:Keys)?$|^metadata$/;
const ALIASES = new Map(
  Object.entries({ z: "zod", _: "lodash", React: "react", ReactDOM: "react-dom", THREE: "three" }),
);

export class JavaScriptLibraries implements Libraries {
  readonly globals: AmbientDeclarations;
  readonly folder: string;
  readonly #project: CheckedProject;
  readonly #disk: LibraryDisk;
  readonly #declared: readonly { name: string; manifest: string }[];
  readonly #found = new Set<string>();
  #entries: string[] | undefined;

  constructor(folder: string, project: CheckedProject) {
    this.#project = project;
    this.#disk = project.disk;
    this.folder = posix.join(project.disk.root, folder);
    const folders = folder === "" ? [""] : [folder, ...ancestorsOf(folder)];
    const read = (path: string): JsonObject => asObject(parseJson(project.text(path) ?? "")) ?? {};
    const declared = folders.flatMap((each) => {
      const manifest = childPath(each, "package.json");
      const fields = read(manifest);
      const names = DEPENDENCY_FIELDS.flatMap((field) => Object.keys(asObject(fields[field]) ?? {}));
      return names.map((name) => ({ name, manifest }));
    });
    this.#declared = uniqueBy(declared, ({ name }) => name);
    const configs = folders
      .flatMap((each) => project.filesIn(each))
      .filter((path) => /^[jt]sconfig.*\.json$/.test(fileNameOf(path)));
    const requested = [
      ...configs.flatMap((path) => stringsOf(asObject(read(path).compilerOptions)?.types)),
      ...project.paths
        .filter((path) => path.endsWith("env.d.ts"))
        .flatMap((path) => [...(project.text(path) ?? "").matchAll(/<reference types=["']([^"']+)/g)])
        .map((match) => match[1] ?? ""),
    ];
    this.globals = new AmbientDeclarations(this.folder, requested, project.disk);
  }

  find(specifier: string, fromPath: string): LibraryLookup {
    const from = directoryOf(fromPath);
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      const file = moduleFile(posix.join(from, specifier), this.#disk);
      return file === undefined ? { found: "missing" } : lookupOfFile(file);
    }
    if (specifier.startsWith("node:") || isBuiltin(specifier)) return this.#findBuiltin(specifier);
    const [name, subpath] = splitSpecifier(specifier);
    const own = installedFolder(name, from, this.#disk);
    const types = installedFolder(typesPackageOf(name), from, this.#disk);
    const files = [own, types].flatMap(
      (folder) => (folder && fileInPackage(folder, subpath, this.#disk)) ?? [],
    );
    if (this.globals.filesDeclaringModule(specifier).length > 0)
      return { found: "opaque", reason: "only an ambient declaration describes it" };
    const file = files.find(isTyped) ?? files[0];
    if (file !== undefined) {
      this.#found.add(file);
      // One file may declare all of a package's entries, each in a block of its own.
      const blocks = isTyped(file)
        ? this.#disk.derive(file, "declarations", scanDeclarations)?.modules
        : undefined;
      if (blocks?.includes(specifier)) return { found: "block", name: specifier, files: [file] };
      return lookupOfFile(file);
    }
    if (own) {
      const isMapped =
        manifestIn(own, this.#disk).typesVersions !== undefined && !manifestIn(own, this.#disk).exports;
      if (subpath !== "." && !isMapped && this.#disk.text(`${own}/package.json`) !== undefined)
        return { found: "missing", reason: `${name} has no such entry` };
      return { found: "unknown", reason: `${name} is installed, but its entry could not be read` };
    }
    const isDeclared = this.#declared.some(
      (each) => each.name === name || each.name === typesPackageOf(name),
    );
    if (isDeclared || types) return { found: "unknown", reason: `${name} is declared but not installed` };
    return { found: "missing", reason: "it is neither declared nor installed" };
  }

  similarModules(specifier: string, fromPath: string): string[] {
    const [name, subpath] = splitSpecifier(specifier);
    const own = installedFolder(name, directoryOf(fromPath), this.#disk);
    if (own) return subpathsOf(own, subpath, this.#disk).map((each) => name + each.slice(1));
    const packages = [
      ...this.#declared.map((each) => each.name),
      ...this.#disk.list(`${this.folder}/node_modules`),
    ];
    return [
      ...builtinModules,
      ...this.globals.moduleNames(),
      ...packages.map((each) => each + subpath.slice(1)),
    ];
  }

  modulesCalled(name: string): string[] {
    return [ALIASES.get(name) ?? name];
  }

  splitApiName(name: string): { specifier: string; members: string[] }[] {
    return dottedSplits(name.replace(/^[\w$]+(?=\.)/, (first) => ALIASES.get(first) ?? first)).toReversed();
  }

  dependencies(): Dependency[] {
    return this.#declared.map(({ name, manifest }) => {
      const folder = installedFolder(name, this.folder, this.#disk);
      const [version] = folder ? stringsOf(manifestIn(folder, this.#disk).version) : [];
      return { name, manifest, isInstalled: folder !== undefined, version, specifiers: [name] };
    });
  }

  augmentation(name: string, typeNames: readonly string[], paths: readonly string[]): string | undefined {
    const from = `${this.folder}/file`;
    const entries = (): string[] =>
      this.#declared.flatMap((each) => {
        const lookup = this.find(each.name.replace(/^@types\//, ""), from);
        return lookup.found === "module" ? lookup.files : [];
      });
    const starts = [...paths, ...this.#found, ...(this.#entries ??= entries())].filter((path) =>
      isAbsolute(path),
    );
    const path = findAugmentation({ name, typeNames, isGlobal: paths.length === 0 }, starts, this.#project);
    if (path) return `a declaration in ${fileNameOf(path)} may add it`;
    const loadsParts = (entry: string): boolean =>
      paths.some((each) => directoryOf(each) === directoryOf(entry)) &&
      /^require\(["']\./m.test(this.#disk.text(entry) ?? "");
    if ([...this.#found].some((entry) => !isTyped(entry) && loadsParts(entry)))
      return "another file of its package may add it";
    const isAbsent = (each: { name: string }): boolean =>
      !installedFolder(each.name, this.folder, this.#disk);
    const isOftenAdded = OFTEN_ADDED_TO.has(typeNames[0] ?? "") || OFTEN_ADDED.test(name);
    return isOftenAdded && this.#declared.some(isAbsent)
      ? "a dependency that is not installed may add it"
      : undefined;
  }

  #findBuiltin(specifier: string): LibraryLookup {
    const files = this.globals.filesDeclaringModule(specifier);
    if (files.length > 0) return { found: "block", name: specifier, files };
    return isBuiltin(specifier)
      ? { found: "opaque", reason: "Node's declarations leave it out" }
      : { found: "missing", reason: "Node has no such module" };
  }
}
