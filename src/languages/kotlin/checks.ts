import { hasFlag } from "../../model/facts.ts";
import type { CheckedProject, Miss } from "../../model/checks.ts";
import { plainRules } from "../../syntax/plain-rules.ts";
import { MEMBERS_OF_ANY, isDefaultImport } from "./standard-library.ts";

const GENERATED =
  /^(?:R|BR|BuildConfig|Res|Manifest)$|(?:Binding|Directions|Args|JsonAdapter|Impl|Kt|Queries|Database)$|^(?:Dagger|Hilt_)|_/;

export const checks = plainRules({
  excuse,
  constructorNames: ["constructor"],
  // A class inherits no constructor, and without a symbol for one its own parameters are the primary's.
  generatedConstructors([type]) {
    if (!type || type.members.some((member) => hasFlag(member, "constructor"))) return undefined;
    const isInvocable =
      /\b(?:object|expect|typealias)\b/.test(type.signature) ||
      type.members.some(({ name }) => name === "invoke");
    const hasFactory = type.file.symbols.some(({ name, kind }) => name === type.name && kind === "function");
    return isInvocable || hasFactory ? [] : [[...(type.parameterLists?.[0] ?? [])]];
  },
  excuseSyntax: () => "the grammar rejects some valid Kotlin",
});

function excuse(
  { sought, name, path, owner, lineage = [], reference }: Miss,
  project: CheckedProject,
): string | undefined {
  const isOfLibrary = sought === "module" || (owner && owner.folders.length === 0);
  if (isOfLibrary) return "it may come from a library, which Pleat does not read";
  if (path.endsWith(".kts")) return "a script gets names from the program that runs it";
  if (sought === "name" ? isDefaultImport(name) : sought === "member" && MEMBERS_OF_ANY.test(name))
    return "Kotlin itself supplies it";
  if (sought !== "member" && GENERATED.test(name)) return "a build may generate it";

  const others = project.filesMentioning(name).filter((other) => /\.(?:kts?|java|proto|sq)$/.test(other));
  const unread = others.find(
    (other) => !/\.kts?$/.test(other) || project.outline(other)?.syntaxErrors.length !== 0,
  );
  if (unread) return `${unread} may declare it`;
  const declarations = others.flatMap(
    (other) => project.outline(other)?.symbols.filter((each) => each.name === name) ?? [],
  );
  if (sought === "export") return undefined;
  const isMemberElsewhere = declarations.some(({ parent, receiver }) => parent >= 0 || receiver);
  // After `is`, a value has the members of the type that it was tested for.
  if (isMemberElsewhere && (sought === "member" || /^\p{Ll}/u.test(name)))
    return "another type has it, to which a test may have cast the value";
  const text = project.text(path) ?? "";
  const wildcard = [...text.matchAll(/^import\s+([\w.]+)\.\*/gm)].find(
    ([, imported = ""]) => !isOwnPackage(imported, project),
  );
  if (wildcard) return `${wildcard[1]} may have it`;
  if (sought === "member")
    return lineage.length > 0 && isTestedAbove(text, reference?.start)
      ? "a test may have cast the value"
      : undefined;
  return declarations.length === 0 && others.length > 1
    ? "other files use it too, so a library may supply it"
    : undefined;
}

function isOwnPackage(name: string, project: CheckedProject): boolean {
  const last = name.slice(name.lastIndexOf(".") + 1);
  return (
    /^\p{Lu}/u.test(last) ||
    project.filesMentioning(last).some((path) => project.outline(path)?.module.packageName === name)
  );
}

/** Whether the receiver before a member's name was tested with `is` or cast with `as`, or is the subject of a `when`. */
function isTestedAbove(text: string, start = 0): boolean {
  const receiver = /(\w+)[?!]*\.$/.exec(text.slice(Math.max(0, start - 80), start))?.[1] ?? "this";
  return new RegExp(`\\b${receiver} (?:!?is|as\\??) |when ?\\((?:val )?${receiver}\\b`).test(
    text.slice(Math.max(0, start - 2000), start),
  );
}
