import { escapeRegExp, wordSet } from "../../base/text.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../../base/paths.ts";
import {
  BUILD_MAY_MAKE,
  type CheckRules,
  type CheckedProject,
  type Miss,
  type SnippetFrame,
} from "../../model/checks.ts";
import type { ImportFact } from "../../model/facts.ts";
import { generatedConstructors } from "./libraries/constructors.ts";
import { PythonLibraries } from "./libraries/lookup.ts";
import { isRequirementsFile, mayProvide, scriptRequirements } from "./libraries/requirements.ts";
import { isSuppressed } from "./libraries/suppressions.ts";
import { isDunder } from "./names.ts";

const BUILTIN_TYPES = wordSet("str bytes bytearray int float complex bool list set frozenset tuple dict");
const PROJECT_FILES = ["pyproject.toml", "setup.py", "requirements.txt", "Pipfile", ".python-version"];

export const checks: CheckRules = {
  environmentOf: (path, project) =>
    ancestorsOf(path).find((folder) =>
      PROJECT_FILES.some((name) => project.hasFile(childPath(folder, name))),
    ) ?? "",
  declaresDependencies: isRequirementsFile,
  openLibraries: (folder, project) => new PythonLibraries(folder, project),
  isStaticallyTyped: () => false,
  excuse,
  isSuppressed,
  typeOfBuiltin: (name) => (BUILTIN_TYPES.has(name) ? name : undefined),
  rootTypes: { instance: "object", class: "type" },
  builtinsAreBare: false,
  textType: "str",
  notIterable: wordSet("int float complex bool"),
  constructorNames: ["__new__", "__init__"],
  generatedConstructors,
  receiverName: "self",
  memberHooks: ["__getattr__", "__getattribute__"],
  assignsByName: (name, text) =>
    new RegExp(`(?:setattr|add_to_class|patch\\.object)\\(.*["']${escapeRegExp(name)}["']`).test(text),
  testsValue(name, text) {
    const word = escapeRegExp(name);
    return new RegExp(`\\b(?:if|while|and|callable)[ (]+(?:not )?${word}\\b|\\b${word} and\\b`).test(text);
  },
  // A test may expect the error.
  refusesNewMembers: (lineage, textBefore) =>
    lineage.every(
      ({ members }) =>
        members.some(({ name }) => name === "__slots__") &&
        members.every(({ name }) => name !== "__setattr__"),
    ) && !/(?:AttributeError|try:).*(?:\n.*){0,3}$/.test(textBefore),
  prose: /"""[^]*?"""|#.*|(?<!\bf)(["'])(?:\\.|(?!\1)[^\\\n])*\1/g,
  passesReceiverThroughType: true,
  bindsHiddenNames: true,
  frameSnippet,
};

function excuse(miss: Miss, project: CheckedProject): string | undefined {
  const { sought, name, owner, lineage = [] } = miss;
  if (sought === "module") return excuseModule(miss, project);
  const text = project.text(miss.path) ?? "";
  if (sought === "name") {
    if (name === "get_ipython") return "IPython supplies it";
    if (name === "tags" && fileNameOf(miss.path) === "conf.py") return "Sphinx supplies it";
    const installsGettext = (path: string): boolean => /\.install\(/.test(project.text(path) ?? "");
    if (/^(?:_|[dnp]*gettext)$/.test(name) && project.filesMentioning("gettext").some(installsGettext))
      return "gettext installs it among the built-in names";
    const isInstalled = project
      .filesMentioning("builtins")
      .some((path) =>
        new RegExp(`builtins(?:__)?(?:\\.${name}\\s*=|\\W+["']${name}["'])`).test(project.text(path) ?? ""),
      );
    return isInstalled ? "the project adds it to the built-in names" : undefined;
  }
  if (owner?.is === "module" && owner.folders.length === 0 && isInNamesake(miss.path, project))
    return "the folder of that name is no package, and yields to an installed one";
  if (isDunder(name)) return "the interpreter supplies such names";
  if (owner?.isLibrary && /^(?:pypy_|frozen$|getandroid)/.test(name)) return "only some interpreters have it";
  if (owner?.isLibrary && name.startsWith("_")) return "stubs leave private names out";
  if (["fget", "fset", "fdel", "getter", "setter", "deleter"].includes(name))
    return "it may be a property itself";
  if (owner?.is !== "type") return undefined;
  if (lineage.includes("Enum") && name.startsWith("_")) return "its metaclass may supply it";
  if (owner.isLibrary && /^(?:Int|Str)?(?:Enum|Flag)$/.test(lineage[0] ?? ""))
    return "the call that makes the enum names its members";
  if (lineage.includes("type")) return "the classes of a metaclass may have it";
  if (/\btype\(.*,/.test(text) && new RegExp(`["']${name}["']\\s*:`).test(text))
    return "the file makes classes as it runs";
  if (["register", "_abc_impl"].includes(name)) return "its metaclass may supply it";
  if (!miss.isSlip && /mixin/i.test(lineage[0] ?? ""))
    return "a mixin may use the members of the class that it joins";
  return owner.isLibrary && lineage.includes("BaseException") && !miss.reference?.arguments
    ? "an exception may be of a subclass that has it"
    : undefined;
}

/** As `examples/gevent/server.py` is, which imports `gevent`. */
function isInNamesake(path: string, project: CheckedProject): boolean {
  const folder = directoryOf(path);
  const isImported = ({ specifier }: ImportFact): boolean => specifier.split(".")[0] === fileNameOf(folder);
  return (
    !["", "src"].includes(directoryOf(folder)) && project.outline(path)?.imports.some(isImported) === true
  );
}

function excuseModule({ name, path, isAbsentPackage }: Miss, project: CheckedProject): string | undefined {
  const parts = name.split(".").filter((part) => part !== "");
  const up = /^\.*/.exec(name)?.[0].length ?? 0;
  const bases = up > 0 ? ancestorsOf(path).slice(up - 1, up) : [...ancestorsOf(path), "src"];
  const stems = bases.map((base) => childPath(base, parts.join("/")));
  if (stems.some((stem) => project.isIgnored(`${stem}.py`) || project.isIgnored(`${stem}/__init__.py`)))
    return "its file is ignored, so Pleat does not read it";
  const isMade = (stem: string): boolean =>
    project.hasFile(childPath(directoryOf(stem), "__init__.py")) && project.wouldBeIgnored(`${stem}.py`);
  if (stems.some(isMade)) return BUILD_MAY_MAKE;
  if (up > 0) return undefined;
  const [top = ""] = parts;
  if (scriptRequirements(project.text(path) ?? "").some((each) => mayProvide(each, top)))
    return "the script declares it, and it is not installed";
  const isOptional = (other: string): boolean =>
    project
      .outline(other)
      ?.imports.some(({ specifier, guarded }) => guarded && specifier.split(".")[0] === top) === true;
  const tolerant = isAbsentPackage ? project.filesMentioning(top).find(isOptional) : undefined;
  if (tolerant) return `${tolerant} treats it as optional`;
  const isEager = new RegExp(`^(?:import (?:.*, *)?|from )${top}\\b`, "m").test(project.text(path) ?? "");
  if (isAbsentPackage && !isEager && !project.paths.some(isRequirementsFile))
    return "it is imported only when needed, and no manifest lists the optional packages";
  const tail = `/${parts.join("/")}`;
  const namesake = [...project.filesNamed(`${parts.at(-1)}.py`), ...project.filesNamed("__init__.py")].find(
    (file) => `/${fileNameOf(file) === "__init__.py" ? directoryOf(file) : file.slice(0, -3)}`.endsWith(tail),
  );
  return namesake && `it is ${namesake} if that is on the search path`;
}

function frameSnippet(code: string, hostText: string | undefined): SnippetFrame[] {
  const indent = /^[ \t]*(?=[^\s#])/m.exec(code)?.[0] ?? "";
  const dedented = indent === "" ? code : code.replace(new RegExp(`^${indent}`, "gm"), "");
  return [{ before: hostText === undefined ? "" : `${hostText}\n`, code: dedented, after: "\n" }];
}
