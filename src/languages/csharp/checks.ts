import { getOrCreate } from "../../base/collections.ts";
import { childPath, directoryOf } from "../../base/paths.ts";
import { escapeRegExp, wordSet } from "../../base/text.ts";
import type { CheckedProject, DeclaredType, Miss } from "../../model/checks.ts";
import type { Outline, SymbolFact } from "../../model/facts.ts";
import { plainRules } from "../../syntax/plain-rules.ts";
import { hasUnfamiliarParts, mayBeLeftOut, projectFolderOf } from "./builds.ts";
import { OF_EVERY_OBJECT, inherits, mayExtend, standardMembers } from "./standard-library.ts";

const PLAIN_ATTRIBUTE =
  /^(?:Debugger|Obsolete|Serializable|Flags|StructLayout|MethodImpl|SuppressMessage|Unconditional|ExcludeFrom|EditorBrowsable|CLSCompliant|Conditional|Pure|DoesNotReturn|MemberNotNull|Requires|Dynamic|Test|Fact|Theory|InlineData|MemberData|SetUp|TearDown|return\b)/;

export const checks = plainRules({
  rootTypes: { instance: "object" },
  typeOfBuiltin: (name) => (name === "string" ? "String" : name),
  declarations: {
    mayInherit: (base, { name }) => inherits(base, name),
    standardMembers,
    predeclared: wordSet("_ args field value nameof dynamic var nint nuint unmanaged notnull global"),
    // A struct has a constructor without parameters, and a type's header may declare another.
    isImplicit: (name, types) =>
      OF_EVERY_OBJECT.has(name) ||
      (name === "Value" && types.some(({ kind }) => kind === "struct" || kind === "enum")) ||
      (name === "constructor" &&
        types.some(({ kind, signature }) => kind === "struct" || signature.includes("("))),
    // An attribute sees the parameters of the method below it.
    isUnchecked: ({ start }, text) =>
      /\[[^\]\n]*\bnameof\($/.test(text.slice(Math.max(0, start - 120), start)),
    spell: (key) => key.replace(/^\.|`\d+$/g, ""),
    excuse(miss, project, types) {
      const { sought, name, path, reference, isSlip, isCount } = miss;
      if (isSlip) return undefined;
      if (types.some((type) => mayBeGenerated(type, types, project)))
        return "a generator may add it to the partial type";
      if (types.some((type) => hasUnseenPart(type, types, name, project)))
        return "another part of the type may have it";
      if (types.some(({ file }) => /^(?:System|Microsoft)\b/.test(file.module.packageName ?? "")))
        return "the type stands in for one of the platform's";
      const above = project.text(path)?.slice(0, reference?.start) ?? "";
      if (sought === "member" && mayBeLeftOut(above, project))
        return "it is under a condition that may never hold";
      if (miss.isStandard && hasUnfamiliarParts(path, project)) return "a package may extend the type";
      const hasBlock = (each: string): boolean => /\bextension\s*[(<]/.test(project.text(each) ?? "");
      if (sought === "member" && project.filesMentioning(name).some(hasBlock))
        return "an extension block may add it";
      const extension = new RegExp(`\\b${escapeRegExp(name)}(?:<[^()]*>)?\\(\\s*this\\b`);
      const hasMethod = (each: string): boolean => extension.test(project.text(each) ?? "");
      if (sought === "member" && !reference?.arguments && project.filesMentioning(name).some(hasMethod))
        return "it may be an extension method that is handed on";
      const statement = isCount
        ? /[^;]*/.exec(project.text(path)?.slice(reference?.start) ?? "")?.[0]
        : undefined;
      if (/\bnew [\w.]+<[^(){}]*,[^(){}]*>\s*\{/.test(statement ?? ""))
        return "the grammar may part a type's arguments";
      if (isCount)
        return [path, ...types.map(({ file }) => file.path)].some((each) =>
          hasConditionalList(name, each, project),
        )
          ? "a conditional decides on an argument"
          : undefined;
      if (sought === "export") return "a library may add to the namespace";
      if (sought === "member") return excuseMember(miss, project);
      if (reference?.kind === "type") return "it is a library's type, or a variable that was read as a cast";
      // Only convention tells a variable from the name of a library's type or namespace.
      if (reference?.kind !== "call" && !/^[_\p{Ll}]/u.test(name)) return "it may be a library's";
      if (/^#:(?:sdk|package)\b/m.test(above)) return "a package of the script's may bring it";
      return usingsOf(path, project).some((each) => each.startsWith("static "))
        ? "a static using may bring it"
        : undefined;
    },
  },
});

/** Whether an `#if` stands among the parameters or arguments of the method, or for a constructor among any. */
function hasConditionalList(name: string, path: string, project: CheckedProject): boolean {
  const callee = name === "constructor" ? "" : `${escapeRegExp(name)}(?:<[^(]*>)?\\s*`;
  return new RegExp(`${callee}\\([^;{]*#if\\b`).test(project.text(path) ?? "");
}

/** The resolver joins no part that stands in a file's second namespace, and may see the bases of one part only. */
function hasUnseenPart(
  type: DeclaredType,
  seen: readonly DeclaredType[],
  name: string,
  project: CheckedProject,
): boolean {
  const isApart = ({ symbols }: Outline, { parent }: SymbolFact): boolean =>
    symbols[parent]?.kind === "namespace";
  const mayHaveIt = (outline: Outline, part: SymbolFact, index: number): boolean =>
    isApart(type.file, type) ||
    (part.bases !== undefined && !seen.some((each) => each.file === outline && each.start === part.start)) ||
    (isApart(outline, part) && outline.symbols.some((each) => each.parent === index && each.name === name));
  return (
    /\bpartial\b/.test(type.signature) &&
    project.filesMentioning(type.name).some((path) => {
      const outline = path === type.file.path ? undefined : project.outline(path);
      return outline?.symbols.some(
        (each, index) =>
          each.name === type.name && each.kind === type.kind && mayHaveIt(outline, each, index),
      );
    })
  );
}

/** A generator has its orders from an attribute or a file of markup, or else writes the only other part. */
function mayBeGenerated(type: DeclaredType, all: readonly DeclaredType[], project: CheckedProject): boolean {
  if (!/\bpartial\b/.test(type.signature)) return false;
  const { path } = type.file;
  if (/\.(?:a?xaml|razor|cshtml|aspx)\.cs$/.test(path) || project.filesNamed(`${type.name}.razor`).length > 0)
    return true;
  if (!hasUnfamiliarParts(path, project)) return false;
  const attributes =
    project
      .text(path)
      ?.slice(type.start, type.end)
      .match(/(?<=^\s*\[)[\w.]+/gm) ?? [];
  return (
    !all.some((other) => other.name === type.name && other.file.path !== path) ||
    attributes.some((each) => !PLAIN_ATTRIBUTE.test(each.slice(each.lastIndexOf(".") + 1)))
  );
}

function excuseMember(
  { name, path, reference, isStatic, isStandard }: Miss,
  project: CheckedProject,
): string | undefined {
  // Both branches of a conditional are read, which shifts the parameter whose type an `out var` takes.
  const before = project.text(path)?.slice(0, reference?.start) ?? "";
  const receiver = /(\w+)[?!]?\.$/.exec(before.slice(-80))?.[1];
  const callee = receiver && new RegExp(`(\\w+)\\([^;(]*out var ${receiver}\\b`).exec(before)?.[1];
  if (callee && project.filesMentioning(callee).some((each) => hasConditionalList(callee, each, project)))
    return "a conditional decides on its type";
  if (!isStandard && (isStatic || reference?.kind !== "call")) return undefined;
  // A global using, or a file's second namespace, brings extensions that the resolver does not find.
  if (project.filesMentioning(`${name}Async`).length > 0 && hasUnfamiliarParts(path, project))
    return "a generator may write it from its asynchronous twin";
  const extending = project
    .filesMentioning(name)
    .find((each) => project.outline(each)?.symbols.some((symbol) => symbol.name === name && symbol.receiver));
  if (extending) return `${extending} may extend the type`;
  if (isStandard && /^(?:System|Microsoft)\b/.test(project.outline(path)?.module.packageName ?? ""))
    return "a library may share the file's namespace";
  const library = usingsOf(path, project).find(
    (each) => mayExtend(each.replace(/^static\s+/, ""), name, isStandard) && !isOwn(each, project),
  );
  return library && `${library} may extend the type`;
}

const globalUsings = new WeakMap<CheckedProject, { folder: string; name: string }[]>();

/** The file's own, and those that a file or a manifest of its project makes global. */
function usingsOf(path: string, project: CheckedProject): string[] {
  const matches = (file: string, pattern: RegExp): string[] =>
    [...(project.text(file) ?? "").matchAll(pattern)].map(([, name = ""]) => name);
  const shared = getOrCreate(globalUsings, project, () => [
    ...project.filesMentioning("global").flatMap((file) =>
      matches(file, /^\uFEFF?global\s+using\s+((?:static\s+)?[\w.:]+)\s*[;<]/gm).map((name) => ({
        folder: projectFolderOf(file, project),
        name,
      })),
    ),
    ...project.filesMentioning("Using").flatMap((file) =>
      matches(file, /<Using\s+Include="([^>]*)>/g).map((each) => ({
        // Any project may import a file of properties.
        folder: file.endsWith(".csproj") ? directoryOf(file) : "",
        name: `${/\bStatic=/i.test(each) ? "static " : ""}${each.replace(/".*/s, "")}`,
      })),
    ),
  ]);
  return [
    ...matches(path, /^\s*using\s+((?:static\s+)?[\w.:]+)\s*[;<]/gm),
    ...shared.filter(({ folder }) => path.startsWith(childPath(folder, ""))).map(({ name }) => name),
  ];
}

/** Whether a `using` names one of the project's namespaces or types, in full or from a namespace around it. */
function isOwn(used: string, project: CheckedProject): boolean {
  const last = /\w*$/.exec(used)?.[0] ?? "";
  return project.filesMentioning(last).some((path) => {
    const outline = project.outline(path);
    return used.startsWith("static ")
      ? outline?.symbols.some(({ name }) => name === last)
      : `.${outline?.module.packageName}`.endsWith(`.${used}`);
  });
}
