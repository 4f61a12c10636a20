import { wordSet } from "../../base/text.ts";
import type { CheckedProject } from "../../model/checks.ts";
import { plainRules } from "../../syntax/plain-rules.ts";

const OF_EVERY_OBJECT =
  wordSet(`Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals HasFlag CompareTo GetTypeCode
  Dispose DisposeAsync Deconstruct PrintMembers EqualityContract`);

export const checks = plainRules({
  declarations: {
    plainBases: /\b(?:I(?:Async)?Disposable|IEquatable|IComparable)(?:`\d)?$/,
    predeclared: wordSet("_ args field value nameof dynamic var nint nuint unmanaged notnull global"),
    // A struct has a constructor without parameters, and a type's header may declare another.
    isImplicit: (name, types) =>
      OF_EVERY_OBJECT.has(name) ||
      (name === "constructor" &&
        types.some(({ kind, signature }) => kind === "struct" || signature.includes("("))),
    spell: (key) => key.replace(/`\d+$/, ""),
    excuse({ sought, name, path, reference, isSlip, isCount }, project, types) {
      if (types.some(({ signature }) => /\bpartial\b/.test(signature)) && !isSlip)
        return "a generator may add it to the partial type";
      if (
        isCount &&
        [path, ...types.map(({ file }) => file.path)].some((each) =>
          /[(,]\s*#if\b/.test(project.text(each) ?? ""),
        )
      )
        return "a conditional decides on an argument";
      if (isCount || isSlip) return undefined;
      const isCall = reference?.kind === "call";
      const usings = usingsOf(path, project);
      if (sought === "export") return "a library may add to the namespace";
      if (sought === "member") {
        if (
          /\bextension\s*[(<]/.test(
            project
              .filesMentioning(name)
              .map((each) => project.text(each))
              .join(),
          )
        )
          return "an extension block may add it";
        const library = isCall
          ? usings.find((each) => !each.startsWith("System") && !isOwn(each, project))
          : undefined;
        return library && `${library} may extend the type`;
      }
      if (usings.some((each) => each.startsWith("static "))) return "a static using may bring it";
      // Only convention tells a variable from the name of a library's type or namespace.
      return isCall || /^[_\p{Ll}]/u.test(name) ? undefined : "it may be a library's";
    },
  },
});

/** The file's own, and those that any file or project makes global. */
function usingsOf(path: string, project: CheckedProject): string[] {
  const matches = (paths: readonly string[], pattern: RegExp): string[] =>
    paths.flatMap((each) => [...(project.text(each) ?? "").matchAll(pattern)].map(([, name = ""]) => name));
  return [
    ...matches([path], /^\s*using\s+((?:static\s+)?[\w.:]+)\s*[;<]/gm),
    ...matches(project.filesMentioning("global"), /^global\s+using\s+((?:static\s+)?[\w.:]+)\s*[;<]/gm),
    ...matches(project.filesMentioning("Using"), /<Using\s+Include="([^>]*)>/g).map((each) =>
      /static/i.test(each) ? `static ${each}` : each.replace(/".*/s, ""),
    ),
  ];
}

function isOwn(namespace: string, project: CheckedProject): boolean {
  return project
    .filesMentioning(namespace.split(".").at(-1) ?? "")
    .some((path) => project.outline(path)?.module.packageName === namespace);
}
