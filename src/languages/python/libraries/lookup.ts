import { getOrCreate } from "../../../base/collections.ts";
import { directoryOf, fileNameOf, isWithin } from "../../../base/paths.ts";
import type {
  CheckedProject,
  Dependency,
  Globals,
  Libraries,
  LibraryDisk,
  LibraryLookup,
} from "../../../model/checks.ts";
import type { SymbolFact } from "../../../model/facts.ts";
import { dottedSplits } from "../../../syntax/library-paths.ts";
import { STANDARD_MODULES } from "../standard-library.ts";
import { type PythonEnvironment, findEnvironment } from "./environment.ts";
import {
  type Requirement,
  declaredRequirements,
  likelyImportNames,
  mayProvide,
  normalized,
} from "./requirements.ts";
import { forVersion, parseModuleVersions } from "./versions.ts";

const MISSING: LibraryLookup = { found: "missing" };
const COMPILED: LibraryLookup = { found: "opaque", reason: "it is compiled, and has no stubs" };
const MODULE_FILE = /^(\w+)(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd|pyc))?$/;
const ALIASES = new Map(
  Object.entries({ np: "numpy", pd: "pandas", plt: "matplotlib.pyplot", sns: "seaborn", tf: "tensorflow" }),
);

interface Distribution {
  readonly name: string;
  readonly version: string | undefined;
  readonly folder: string;
}

/** A library module's scope is its file, or its folder and a slash for a namespace package. */
export class PythonLibraries implements Libraries {
  readonly globals: Globals;
  readonly searchPath: readonly string[];
  readonly #project: CheckedProject;
  readonly #disk: LibraryDisk;
  readonly #environment: PythonEnvironment;
  readonly #stubs: string;
  readonly #topLevel = new Map<string, LibraryLookup>();
  #requirements: Requirement[] | undefined;

  constructor(folder: string, project: CheckedProject) {
    this.#project = project;
    this.#disk = project.disk;
    this.#environment = findEnvironment(folder, project);
    this.searchPath = this.#environment.packageFolders;
    this.#stubs = `${project.disk.assets}/pyright/typeshed-fallback/stdlib`;
    const builtins = `${this.#stubs}/builtins.pyi`;
    this.globals = {
      areMerged: false,
      filesDeclaring: () => [builtins],
      isGlobal: ({ name, parent }, { path }) =>
        path === builtins && parent < 0 && !/^_[^_]|^(?:function|ellipsis)$/.test(name),
      isPredeclared: (name) => ["reveal_type", "WindowsError", "__path__", "__annotate__"].includes(name),
      names: () => [],
    };
  }

  find(specifier: string, fromPath: string): LibraryLookup {
    const dotted = specifier.replace(/^\.+/, "");
    const names = dotted === "" ? [] : dotted.split(".");
    let found: LibraryLookup;
    if (dotted === specifier) {
      const first = names.shift() ?? "";
      found = getOrCreate(this.#topLevel, first, () => this.#findTopLevel(first));
    } else {
      let folder = fromPath;
      for (let up = specifier.length - dotted.length; up > 0; up--) folder = directoryOf(folder);
      found = this.#packageAt(folder);
    }
    for (const name of names) {
      if (found.found !== "module") return found;
      found = this.submodule(found.scope, name) ?? this.#absentSubmodule(found.scope, name, specifier);
    }
    return found;
  }

  submodule(scope: string, name: string): LibraryLookup | undefined {
    const found = this.#portionsOf(scope).flatMap((folder) => this.#moduleIn(folder, name) ?? []);
    return found.find((each) => !isNamespace(each)) ?? found[0];
  }

  submodules(scope: string): string[] {
    return this.#portionsOf(scope).flatMap((folder) => this.#moduleNamesIn(folder));
  }

  similarModules(specifier: string, fromPath: string): string[] {
    for (const { specifier: parent, members } of dottedSplits(specifier).slice(1)) {
      const found = this.find(parent, fromPath);
      if (found.found === "module")
        return this.submodules(found.scope).map((name) => [parent, name, ...members.slice(1)].join("."));
    }
    const rest = specifier.replace(/^[^.]*/, "");
    return [
      ...STANDARD_MODULES,
      ...this.#environment.packageFolders.flatMap((folder) => this.#moduleNamesIn(folder)),
      ...this.#declared().flatMap(({ name }) => likelyImportNames(name)),
    ].map((name) => name + rest);
  }

  modulesCalled(name: string): string[] {
    return [ALIASES.get(name) ?? name];
  }

  splitApiName(name: string): { specifier: string; members: string[] }[] {
    if (!/^\w+(?:\.\w+)*$/.test(name)) return [];
    const full = name.replace(/^\w+/, (first) => ALIASES.get(first) ?? first);
    // A package's own names come before its submodules, so start from the top.
    return dottedSplits(full).slice(-1);
  }

  dependencies(): Dependency[] {
    return this.#declared()
      .filter(({ isIndirect }) => !isIndirect)
      .map(({ name, manifest }) => {
        const installed = this.#distributions().find((each) => each.name === normalized(name));
        const specifiers = installed ? this.#importNamesOf(installed) : likelyImportNames(name);
        const isInstalled = installed !== undefined || specifiers.some((each) => this.#installed(each));
        return { name, manifest, isInstalled, version: installed?.version, specifiers };
      });
  }

  tailor(path: string): { variant: string; apply(text: string): string } | undefined {
    const minor = this.#environment.minorVersion;
    if (minor === undefined || !isWithin(this.#stubs, path)) return undefined;
    return { variant: `3.${minor}`, apply: (text) => forVersion(text, minor) };
  }

  sourceOfStub(path: string, name?: string): string | undefined {
    if (!path.endsWith(".pyi")) return undefined;
    // The source may be another version's, and the stubs know best in which versions their own names exist.
    const declaration = new RegExp(`(?:def|class|as) ${name}\\b|^\\s*${name}\\s*[:=]`, "m");
    if (name && isWithin(this.#stubs, path) && declaration.test(this.#disk.text(path) ?? ""))
      return undefined;
    const source = path.slice(0, -1).replace(/-stubs\//, "/");
    const places = isWithin(this.#stubs, path)
      ? this.#environment.standardFolders.map((folder) => folder + source.slice(this.#stubs.length))
      : [source];
    return places.find((place) => this.#disk.isFile(place));
  }

  roleOf({ name }: SymbolFact, path: string): "marker" | "anything" | undefined {
    if (!/\/typing(?:_extensions)?\.pyi?$/.test(path)) return undefined;
    return name === "Generic" || name === "Protocol" ? "marker" : name === "Any" ? "anything" : undefined;
  }

  #findTopLevel(name: string): LibraryLookup {
    if (name === "__main__") return { found: "opaque", reason: "it is whatever program is running" };
    const standard = this.#moduleIn(this.#stubs, name);
    const found = standard ?? this.#installed(name);
    if (found) return found;
    if (this.#disk.isFile(`${this.#stubs}/${name}.pyi`) || this.#disk.isDirectory(`${this.#stubs}/${name}`))
      return { found: "missing", reason: `Python 3.${this.#environment.minorVersion} does not have it` };
    const { standardFolders, packageFolders } = this.#environment;
    const hidden = standardFolders.flatMap((folder) => [folder, `${folder}/lib-dynload`]);
    if (STANDARD_MODULES.has(name) || hidden.some((folder) => this.#moduleIn(folder, name)))
      return { found: "opaque", reason: "the standard library has no stubs for it" };
    if (this.#distributions().some((each) => mayProvide(each.name, name)))
      return { found: "unknown", reason: "it is installed from a place that Pleat does not read" };
    const declared = this.#declared().find((each) => mayProvide(each.name, name));
    if (declared) return { found: "unknown", reason: `${declared.name} is declared but not installed` };
    if (name.startsWith("_") || (packageFolders.length === 0 && this.#declared().length > 0))
      return { found: "unknown", reason: "no Python environment that has it was found" };
    return { found: "missing", reason: "it is neither declared nor installed", isAbsentPackage: true };
  }

  #installed(name: string): LibraryLookup | undefined {
    const found = this.#environment.packageFolders.flatMap(
      (folder) => this.#moduleIn(folder, `${name}-stubs`) ?? this.#moduleIn(folder, name) ?? [],
    );
    return found.find((each) => !isNamespace(each)) ?? found[0];
  }

  #absentSubmodule(scope: string, name: string, specifier: string): LibraryLookup {
    const unsure = (reason: string): LibraryLookup => ({ found: "unknown", reason });
    if (scope.endsWith("/")) return unsure("a part of its namespace package may not be installed");
    const source = this.sourceOfStub(scope) ?? scope;
    if (source !== scope && packageFolderOf(source) && this.#moduleIn(directoryOf(source), name))
      return { found: "opaque", reason: "it has no stubs" };
    const isStandard = isWithin(this.#stubs, scope);
    if (isStandard && /\._/.test(specifier)) return unsure("the stubs leave private modules out");
    const text = isStandard ? "" : (this.#disk.text(source) ?? "sys.modules");
    const registers = /sys\.(?:modules|meta_path)|__path__/.test(text) || fileNameOf(scope) === "six.py";
    return registers ? unsure("its package registers modules as it runs") : MISSING;
  }

  #moduleIn(folder: string, name: string): LibraryLookup | undefined {
    const names = this.#disk.list(folder);
    const path = `${folder}/${name}`;
    if (!this.#existsInThisVersion(path)) return undefined;
    const asPackage =
      names.includes(name) && this.#disk.isDirectory(path) ? this.#packageAt(path) : undefined;
    if (asPackage && !isNamespace(asPackage)) return asPackage;
    const file = [`${name}.pyi`, `${name}.py`].find((each) => names.includes(each));
    if (file) return moduleOf(`${folder}/${file}`);
    const isCompiled = names.some((each) => each.startsWith(`${name}.`) && MODULE_FILE.test(each));
    return isCompiled ? COMPILED : asPackage;
  }

  #packageAt(folder: string): LibraryLookup {
    const names = this.#disk.list(folder);
    const file = ["__init__.pyi", "__init__.py"].find((each) => names.includes(each));
    if (file) return moduleOf(`${folder}/${file}`);
    if (names.some((name) => name.startsWith("__init__."))) return COMPILED;
    return { found: "module", scope: `${folder}/`, files: [] };
  }

  #existsInThisVersion(path: string): boolean {
    const minor = this.#environment.minorVersion;
    if (minor === undefined || !isWithin(this.#stubs, path)) return true;
    const versions = this.#disk.derive(`${this.#stubs}/VERSIONS`, "versions", parseModuleVersions) ?? {};
    const name = path.slice(this.#stubs.length + 1).replaceAll("/", ".");
    const [first, last] = (Object.hasOwn(versions, name) && versions[name]) || [0, 99];
    return first <= minor && minor <= last;
  }

  /** The folders of a package: its own, and for stubs or a namespace, its namesakes. */
  #portionsOf(scope: string): string[] {
    const folder = packageFolderOf(scope);
    if (folder === undefined) return [];
    const { packageFolders } = this.#environment;
    const home = packageFolders.find((each) => isWithin(each, folder));
    if (!home || !(scope.endsWith("/") || folder.includes("-stubs"))) return [folder];
    const relative = folder.slice(home.length).replace("-stubs", "");
    return [...new Set([folder, ...packageFolders.map((each) => each + relative)])];
  }

  #moduleNamesIn(folder: string): string[] {
    const names = this.#disk.list(folder).flatMap((name) => MODULE_FILE.exec(name)?.[1] ?? []);
    return names.filter((name) => !name.startsWith("__"));
  }

  #declared(): Requirement[] {
    return (this.#requirements ??= declaredRequirements(this.#project));
  }

  #distributions(): Distribution[] {
    return this.#environment.packageFolders.flatMap((folder) =>
      this.#disk.list(folder).flatMap((entry) => {
        const [, name, version] =
          /^([^-]+)(?:-([^-]+?))?(?:-py.*)?\.(?:dist-info|egg-info|egg-link)$/.exec(entry) ?? [];
        return name ? { name: normalized(name), version, folder: `${folder}/${entry}` } : [];
      }),
    );
  }

  #importNamesOf({ name, folder }: Distribution): readonly string[] {
    const listing = this.#disk.text(`${folder}/top_level.txt`) ?? this.#disk.text(`${folder}/RECORD`) ?? "";
    const names = [...listing.matchAll(/^([A-Za-z]\w*)(?:\r?$|\/|\.py,)/gm)].map((match) => match[1] ?? "");
    return names.length > 0 ? [...new Set(names)] : likelyImportNames(name);
  }
}

function moduleOf(path: string): LibraryLookup {
  return { found: "module", scope: path, files: [path] };
}

function isNamespace(lookup: LibraryLookup): boolean {
  return lookup.found === "module" && lookup.files.length === 0;
}

function packageFolderOf(scope: string): string | undefined {
  return /\/(?:__init__\.pyi?)?$/.test(scope) ? directoryOf(scope) : undefined;
}
