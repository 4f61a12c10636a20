// A trait gives its methods only to code that imports it, so a file's `use` statements say what a library can add there.
import { getOrCreate } from "../../base/collections.ts";
import type { CheckedProject } from "../../model/checks.ts";
import { parseManifest } from "./manifest.ts";
import { inherits } from "./standard-library.ts";

const USE = /^[ \t]*(?:pub\S* )?use\s[^;]*;/gm;
const CAPITALISED = /\b\p{Lu}\w*\p{Ll}\w*/gu;
/** What is usual for a trait that is implemented for every type which meets its bounds. */
const EXTENSION =
  /Ext\b|\*|\bas _|\b(?:Itertools|Into\w+|Parallel\w+|Pipe|Tap|Instrument|\w*Colorize|Stylize)\b/;

const projects = new WeakMap<CheckedProject, { crates: Set<string | undefined>; passedOn: string[] }>();

function statementsIn(path: string, project: CheckedProject): string[] {
  return project.text(path)?.match(USE) ?? [];
}

/** The file's statements that import from a library, and those by which the project may pass a library's names on to it. */
function libraryImports(path: string, project: CheckedProject): string[] {
  const ofLibraries = (file: string, crates: ReadonlySet<string | undefined>): string[] =>
    statementsIn(file, project).filter((statement) => {
      const first = /use\s+(?:::)?(\w*)/.exec(statement)?.[1] ?? "";
      const isOwn = /^(?:crate|self|super|std|core|alloc|\p{Lu}\w*)$/u.test(first) || crates.has(first);
      return !isOwn && !project.text(file)?.includes(`mod ${first};`);
    });
  const { crates, passedOn } = getOrCreate(projects, project, () => {
    const manifests = project.filesNamed("Cargo.toml").map((each) => parseManifest(project.text(each) ?? ""));
    const own = new Set(manifests.map((each) => each?.libraryName));
    const all = project.paths
      .filter((each) => each.endsWith(".rs"))
      .flatMap((each) => ofLibraries(each, own));
    return { crates: own, passedOn: all.filter((each) => /^\s*pub/.test(each)) };
  });
  const written = statementsIn(path, project).join("");
  const hasGlob = /(?<!^[ \t]+use super|\p{Lu}\w*)::\*|\{[^}]*\*/mu.test(written.replaceAll(";", ";\n"));
  const isTaken = (statement: string): boolean =>
    hasGlob || (statement.match(CAPITALISED) ?? []).some((name) => written.includes(name));
  return [...ofLibraries(path, crates), ...passedOn.filter(isTaken)];
}

export function mayImportExtension(path: string, project: CheckedProject): boolean {
  return libraryImports(path, project).some((statement) => EXTENSION.test(statement));
}

/** Whether the file may see any trait of a library's that we do not know. */
export function mayImportTrait(path: string, project: CheckedProject): boolean {
  const isUnknown = (name: string): boolean => !/(?:Result|Error)$/.test(name) && inherits(name, " ");
  return (
    // A glob of an ancestor takes its private imports too.
    /^use (?:super|crate)(?:::super)*::(?:\{[^}]*)?\*/m.test(project.text(path) ?? "") ||
    libraryImports(path, project).some(
      (each) => each.includes("*") || each.match(CAPITALISED)?.some(isUnknown),
    )
  );
}

/** By an import of it or of another that builds on it, as `Rng` does on `RngCore`, or inside a block that implements it. */
export function mayBeInScope(trait: string, path: string, at: number, project: CheckedProject): boolean {
  const block =
    project
      .text(path)
      ?.slice(0, at)
      .match(/^\s*(?:unsafe )?impl\b[^{]*/gm)
      ?.at(-1) ?? "";
  const statements = statementsIn(path, project);
  return (
    [block, ...statements].some((each) => each.includes(trait) || /\b(?:std|core)::[^;]*\*/.test(each)) ||
    mayImportTrait(path, project)
  );
}
