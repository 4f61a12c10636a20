import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../../base/paths.ts";
import type { CheckRules, CheckedProject, Miss, SnippetFrame } from "../../model/checks.ts";
import { GoLibraries } from "./libraries.ts";

export const checks: CheckRules = {
  environmentOf: (path, project) =>
    ancestorsOf(path).find((folder) => project.hasFile(childPath(folder, "go.mod"))) ?? "",
  declaresDependencies: (path) => fileNameOf(path) === "go.mod",
  openLibraries: (folder, project) => new GoLibraries(folder, project),
  isStaticallyTyped: () => true,
  excuse,
  typeOfBuiltin: () => undefined,
  rootTypes: {},
  builtinsAreBare: true,
  textType: "string",
  notIterable: new Set(["bool", "float64", "complex128"]),
  constructorNames: [],
  passesReceiverThroughType: true,
  bindsHiddenNames: true,
  frameSnippet,
};

function excuse({ sought, name, path, owner }: Miss, project: CheckedProject): string | undefined {
  if (owner?.isLibrary) return undefined;
  const tails = name.split("/").map((_, index, parts) => parts.slice(index).join("/"));
  const folders = sought === "module" ? tails : [directoryOf(path), ...(owner?.folders ?? [])];
  for (const folder of folders) {
    const files = project.disk.list(`${project.disk.root}/${folder}`).map((file) => childPath(folder, file));
    const ignored = files.find((file) => file.endsWith(".go") && project.isIgnored(file));
    if (ignored) return `${ignored} is ignored, so Pleat does not read it`;
  }
  return undefined;
}

function frameSnippet(code: string, hostText: string | undefined): SnippetFrame[] {
  if (/^package\s/m.test(code)) return [{ before: "", code, after: "\n" }];
  const start = `${hostText ?? "package main"}\n`;
  // Imports must come first, so they stay outside the function that holds the statements.
  const [imports = ""] = /^(?:\s*import\s*(?:\([^)]*\)|[^\n(]+))*/.exec(code) ?? [];
  const header = /^package\s+\w+/m.exec(start)?.[0] ?? "package main";
  const before = imports === "" ? start : `${header}\n`;
  const body = `${imports}${imports === "" ? "" : ";"}func _() {${code.slice(imports.length)}`;
  return [
    { before, code, after: "\n" },
    { before, code: body, after: "\n}\n" },
  ];
}
