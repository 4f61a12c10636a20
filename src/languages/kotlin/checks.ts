import type { CheckedProject, DeclaredType, Miss } from "../../model/checks.ts";
import { hasFlag } from "../../model/facts.ts";
import { excuseOnJvm } from "../../syntax/jvm-builds.ts";
import { plainRules } from "../../syntax/plain-rules.ts";
import {
  DEFAULT_IMPORTS,
  EXTENDS_ONLY_ITS_OWN,
  MEMBERS_OF_ANY,
  inherits,
  standardMembers,
} from "./standard-library.ts";

const OFF_THE_JVM =
  /\/(?:js|wasm|web|native|apple|darwin|ios|macos|linux|mingw|posix|unix)\w*(?:Main|Test|\/src|\/test)\//;

export const checks = plainRules({
  declarations: {
    mayInherit: (base, { name }) => inherits(base, name),
    standardMembers,
    callsAnyNamesake: true,
    predeclared: DEFAULT_IMPORTS,
    isImplicit: (name) => MEMBERS_OF_ANY.test(name),
    // A name in backticks is declared without them, `break@outer` names a label, and the grammar takes a guard's `if` for a call.
    isUnchecked: ({ name, start }, text) =>
      name.startsWith("`") || name === "if" || /^\w@$/.test(text.slice(start - 2, start)),
    excuse,
  },
  // A class inherits no constructor, and without a symbol for one its own parameters are the primary's.
  generatedConstructors([type]) {
    if (!type || /\b(?:object|expect)\b/.test(type.signature)) return undefined;
    if (type.members.some(({ name }) => name === "invoke")) return undefined;
    const written = type.members.filter((member) => hasFlag(member, "constructor"));
    const lists = [type, ...written].flatMap(({ parameterLists = [] }) => parameterLists);
    return lists.length > 0 ? lists.map((list) => [...list]) : [[]];
  },
  excuseSyntax: () => "the grammar rejects some valid Kotlin",
});

function excuse(miss: Miss, project: CheckedProject, types: readonly DeclaredType[]): string | undefined {
  const { sought, name, path, reference, isSlip, isCount } = miss;
  if (path.endsWith(".kts")) return "a script gets names from the program that runs it";
  const text = project.text(path) ?? "";
  const isQualified = text[(reference?.start ?? 0) - 1] === ".";
  const mentions = project.filesMentioning(name).filter((other) => other.endsWith(".kt"));
  // An overload that no file of the receiver's types declares can only be an extension.
  const lead = isCount && isQualified ? "\\." : "\\b";
  const declares = new RegExp(
    `\\b(?:fun|va[lr]|class|interface|object|typealias)\\b[^=({\\n]*${lead}${name}\\b`,
  );
  const unread = mentions.find(
    (other) => project.outline(other)?.syntaxErrors.length !== 0 && declares.test(project.text(other) ?? ""),
  );
  if (unread) return `${unread} may declare it`;
  if (
    sought === "export" &&
    project.outline(path)?.symbols.some((each) => each.name === name && each.parent < 0)
  )
    return "it is private to this file";
  if (sought === "export") return excuseOnJvm(miss, project);
  if (isSlip) return undefined;

  const aliased = types.find(
    (type) =>
      /\bexpect\b/.test(type.signature) &&
      !types.some((other) => other.kind === "type" && other.name === type.name) &&
      project
        .filesMentioning(type.name)
        .some((each) => project.text(each)?.includes(`typealias ${type.name} `)),
  );
  if (aliased) return `${aliased.name} is a library's type on some platform`;
  const wildcard = [...text.matchAll(/^import\s+([\w.]+)\.\*/gm)].find(
    ([, imported = ""]) => !isOwnPackage(imported, project) && mayExport(imported, miss, isQualified),
  );
  if (wildcard) return `${wildcard[1]} may have it`;
  if (reference?.guarded && !(isCount && isQualified))
    return "the lambda or call around it may have a receiver that has it";
  if (isTestedAbove(text, reference?.start) && (sought === "member" || /^\p{Ll}/u.test(name)))
    return "a test may have cast the value";
  if (isCount) {
    const imported = new RegExp(`^import\\s+([\\w.]+)\\.(?:\\w+ as )?${name}\\b`, "gm");
    const isLibrarys = [...text.matchAll(imported)].some(([, from = ""]) => !isOwnPackage(from, project));
    return isLibrarys || (!isQualified && DEFAULT_IMPORTS.has(name))
      ? "a library has a function of that name"
      : undefined;
  }
  const isMemberElsewhere = mentions.some((other) =>
    project.outline(other)?.symbols.some((each) => each.name === name && (each.parent >= 0 || each.receiver)),
  );
  // A contract, or a test that is not in sight, can cast a value too.
  if (isMemberElsewhere && (sought === "member" || /^\p{Ll}/u.test(name)))
    return "another type has it, to which a test may have cast the value";
  if (sought === "member") return undefined;
  if (OFF_THE_JVM.test(path)) return "the platform has default imports of its own";
  const isPackage = new RegExp(`^(?:package|import) ${name}\\b|\\b${name}(?:\\.[a-z]\\w*)*\\.\\p{Lu}`, "mu");
  if (/^\p{Ll}+$/u.test(name) && isPackage.test(text)) return "it may be a package";
  const isDeclared = mentions.some((other) =>
    project.outline(other)?.symbols.some((each) => each.name === name),
  );
  if (!isDeclared && mentions.length > 1) return "other files use it too, so a library may supply it";
  return excuseOnJvm(miss, project);
}

/** A package of Java's has only types. */
function mayExport(from: string, { name }: Miss, isQualified: boolean): boolean {
  if (isQualified) return !EXTENDS_ONLY_ITS_OWN.test(from);
  return !/^javax?\./.test(from) || /^\p{Lu}/u.test(name);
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
