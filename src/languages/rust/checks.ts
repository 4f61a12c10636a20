import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../../base/paths.ts";
import { escapeRegExp } from "../../base/text.ts";
import type { CheckedProject, DeclaredType, Miss } from "../../model/checks.ts";
import { isTypeKind } from "../../model/facts.ts";
import { plainRules } from "../../syntax/plain-rules.ts";
import { endOfTokens, invocationsIn, isEvaluated, sourceOfExpansion, tokensAround } from "./expansions.ts";
import { OF_TRAITS, ONLY_IMPLEMENTS, PRELUDE, inherits, standardMembers } from "./standard-library.ts";
import { mayBeInScope, mayImportExtension, mayImportTrait } from "./traits-in-scope.ts";

const PLAIN_ATTRIBUTES =
  /^(?:derive|cfg|cfg_attr|doc|allow|expect|warn|deny|repr|must_use|non_exhaustive|deprecated|serde|error|rustfmt|test|bench|ignore|should_panic|inline|cold|track_caller|tokio|async_trait|tracing|instrument)$/;

const OF_PRIMITIVE = /(?<![\w:])(?:str|char|bool|[iuf](?:\d+|size))::$/;

export const checks = plainRules({
  declarations: {
    mayInherit,
    isEvaluated,
    standardMembers,
    mayGenerate: (name, path, project) =>
      !project.outline(path)?.symbols.length ||
      invocationsIn(path, project).some((each) => {
        const source = sourceOfExpansion(each, project);
        return (
          source === undefined || mentions(source, name) || /::\*/.test(source) || hasOtherDerives(source)
        );
      }),
    predeclared: PRELUDE,
    isImplicit: (name, types) => types.length > 0 && OF_TRAITS.has(name),
    isUnchecked({ start, name, kind }, text) {
      const before = text.slice(Math.max(0, start - 8), start);
      const after = text.slice(start + name.length, start + name.length + 3);
      // A macro's name, a label of an argument to one, or a name that a pattern in one binds.
      if (/\s::$/.test(before) || (/^\s*(?:!(?!=)|=[^=>])/.test(after) && !before.endsWith("."))) return true;
      // A constant may stand among type arguments.
      if (kind === "type" && !/\p{Ll}/u.test(name) && text.includes(`const ${name}:`)) return true;
      // The `Item` of `Iterator<Item: Send>` is the trait's. What a module `str` lacks, the type `str` may have.
      return (kind === "type" && /^:[^:]/.test(after)) || OF_PRIMITIVE.test(before);
    },
    excuse(miss, project, types) {
      const { sought, name, path, isCount } = miss;
      const text = project.text(path) ?? "";
      if (isCount) {
        const start = miss.reference?.start ?? 0;
        const isConditional = text.slice(start, endOfTokens(text, start)).includes("#[");
        return isConditional ? "an attribute decides on an argument" : undefined;
      }
      if (miss.isStandard && text[(miss.reference?.start ?? 0) - 1] !== ".") return "only methods are listed";
      if (sought === "member") return excuseMember(miss, project, types);
      if (!miss.isSlip && (isPlacedByPath(path, project) || isOfOtherTarget(path, project)))
        return "another file gives this one its place";
      if (!miss.isSlip && isBoundInMacro(text, name)) return "a macro may bind it";
      if (!miss.isSlip && isUnderAttributeMacro(miss, project)) return "an attribute macro may bind it";
      if (isInInlineModule(miss, project))
        return "a module inside a file may import it, or have it from a macro";
      if (
        (sought === "export" || miss.reference?.kind === "import") &&
        project
          .filesMentioning(name)
          .some((each) =>
            new RegExp(`(?:macro_rules!|proc_macro_derive\\(|\\b(?:mod|use))\\s*${name}\\b(?!::)`).test(
              project.text(each) ?? "",
            ),
          )
      )
        return "it is a macro, a crate, or a module of another crate root";
      return !miss.isSlip && /^\p{Lu}/u.test(name) && mayBeDerived(miss, project)
        ? "a derive may declare it"
        : undefined;
    },
  },
});

/** A trait gives no field but through `Deref`, and the methods of the project's own are looked for by name. */
function mayInherit(trait: string, miss: Miss, project: CheckedProject): boolean {
  if (trait === "" || trait.startsWith("Deref")) return true;
  const isSeen = (): boolean =>
    miss.isAbstract === true ||
    PRELUDE.has(trait) ||
    mayBeInScope(trait, miss.path, miss.reference?.start ?? 0, project);
  return mayGive(trait, miss, project) && isSeen();
}

function mayGive(trait: string, { name, reference, isStatic }: Miss, project: CheckedProject): boolean {
  if (!isStatic && reference?.kind !== "call") return false;
  return inherits(trait, name) && (/^(?:Read|Write)$/.test(trait) || !declaring("trait", trait, project));
}

function excuseMember(
  miss: Miss,
  project: CheckedProject,
  types: readonly DeclaredType[],
): string | undefined {
  const { name, path, reference, isSlip, isStatic } = miss;
  const isField = !isStatic && reference?.kind !== "call";
  const other = isField ? undefined : declaring("fn|const|type", name, project);
  if (other) return `an impl in ${other} may give it`;
  if (isSlip) return undefined;
  // A call that gives `Self`, or a type which its caller chooses, is known only by a bound.
  const isOnSelf = project.text(path)?.endsWith("self.", reference?.start);
  if (types[0]?.kind === "interface" && !isStatic && !isOnSelf)
    return "the type behind the trait may have it";
  for (const type of types) {
    const attributes = project.text(type.file.path)?.slice(type.start, type.header.start) ?? "";
    if (
      hasAttributeMacro(attributes) ||
      hasOtherDerives(attributes, (trait) => trait.startsWith("Deref") || mayGive(trait, miss, project))
    )
      return `a macro may add it to ${type.name}`;
    // Another crate can only add by a trait, which this file would have to import from there.
    const crates = [path, type.file.path].map((each) => crateOf(each, project));
    const extending = project
      .filesMentioning(type.name)
      .find((each) => crates.includes(crateOf(each, project)) && mayExtend(each, type, miss, project));
    if (extending) return `a trait or macro in ${extending} may give it to ${type.name}`;
  }
  const mayBeExtended = miss.isStandard ? mayImportTrait : mayImportExtension;
  return !isField && mayBeExtended(path, project) ? "a library's trait may give it" : undefined;
}

function hasAttributeMacro(attributes: string): boolean {
  return attributes.match(/(?<=^\s*#\[)\w+/gm)?.some((each) => !PLAIN_ATTRIBUTES.test(each)) === true;
}

function isUnderAttributeMacro({ path, reference }: Miss, project: CheckedProject): boolean {
  const [text = "", at = 0] = [project.text(path), reference?.start];
  return (project.outline(path)?.symbols ?? []).some(
    ({ start, end, header }) => start <= at && at < end && hasAttributeMacro(text.slice(start, header.start)),
  );
}

function crateOf(path: string, project: CheckedProject): string | undefined {
  return ancestorsOf(path).find((folder) => project.hasFile(childPath(folder, "Cargo.toml")));
}

/** By an `impl` that is not beside the type, or that a macro writes. */
function mayExtend(path: string, type: DeclaredType, miss: Miss, project: CheckedProject): boolean {
  const gives = (trait: string): boolean => mayInherit(trait, miss, project);
  const isImplemented = project.outline(path)?.symbols.some(({ name, kind }) => {
    const [, trait] = (kind === "type" && name.endsWith(`.${type.name}`) && /^impl (\w+)/.exec(name)) || [];
    return trait !== undefined && gives(trait);
  });
  return (
    isImplemented === true ||
    invocationsIn(path, project).some((each) => {
      const source = sourceOfExpansion(each, project);
      // A library's macro is given the type to extend on its own, and not as a part of a path or of another type.
      const isGiven = new RegExp(`(?<![<&]|[^:]: )\\b${type.name}\\b(?!::)`).test(each.text);
      if (source === undefined ? !isGiven : !mentions(source, type.name)) return false;
      if (source === undefined || mentions(source, miss.name)) return true;
      const traits = source.matchAll(/\bimpl\b[^{;]*?(\$?\w+)(?:<[^{;]*>)?\s+for\b/g);
      return [...traits].some(([, trait = ""]) => gives(trait));
    })
  );
}

/** The outline of a module that is written inside a file has only its items. */
function isInInlineModule({ name, path, searched = [], isStatic }: Miss, project: CheckedProject): boolean {
  const binds = new RegExp(`[ \\t]use [\\w:{},\\s]*(?:\\b${name}\\b(?!::)|\\*)`);
  return [path, ...searched].some(
    (each) =>
      (isStatic === true && searched.includes(each) && binds.test(project.text(each) ?? "")) ||
      invocationsIn(each, project).some(
        (invocation) =>
          /^(?:pub\S* )?mod /.test(invocation.text) &&
          mentions(sourceOfExpansion(invocation, project) ?? name, name),
      ),
  );
}

/** A file whose text has the name after one of the keywords, in a macro or not. */
function declaring(keywords: string, name: string, project: CheckedProject): string | undefined {
  const declares = new RegExp(`\\b(?:${keywords})\\s+${name}\\b`);
  return project.filesMentioning(name).find((each) => declares.test(project.text(each) ?? ""));
}

function mentions(text: string, name: string): boolean {
  return new RegExp(`\\b${name}\\b`).test(text);
}

function hasOtherDerives(text: string, matters = (trait: string): boolean => inherits(trait, " ")): boolean {
  return [...text.matchAll(/\bderive\(([^)]*)\)/g)].some(([, names = ""]) =>
    names.match(/\w+\b(?!::)/g)?.some(matters),
  );
}

/** A derive may declare more types beside its own, in a file that was searched or that a glob in one leads to. */
function mayBeDerived({ name, path, sought, searched = [] }: Miss, project: CheckedProject): boolean {
  const declaresTypes = (each: string): boolean =>
    hasOtherDerives(project.text(each) ?? "", (derive) =>
      derive === "Archive"
        ? /^Archived|Resolver$/.test(name)
        : !ONLY_IMPLEMENTS.has(derive) && inherits(derive, " "),
    );
  const files = sought === "export" ? searched : [path, ...searched];
  const hasGlob = files.some((each) => project.outline(each)?.imports.some(({ wildcard }) => wildcard));
  return (
    files.some(declaresTypes) ||
    (hasGlob &&
      project
        .filesMentioning("derive")
        .some(
          (each) =>
            project
              .outline(each)
              ?.symbols.some((type) => isTypeKind(type.kind) && name.includes(type.name)) &&
            declaresTypes(each),
        ))
  );
}

/** In a declaration, a pattern or a closure among a macro's tokens, or as the start of a label. */
function isBoundInMacro(text: string, name: string): boolean {
  const binds = new RegExp(
    `\\|[^|;]*\\b${name}\\b[^|;]*\\||\\b(?:let|for|static|ref|struct|fn|enum|const|mut|type|trait|use)\\b[^=;]*\\b${name}\\b|\\b${name}\\b(?:[^;]*?(?:=>| if )|(?:\\.\\w+)+\\s*=(?!=))`,
  );
  const isInPattern = new RegExp(`^\\w*matches![^,]*,[^]*\\b(?=[_a-z])${name}\\b`);
  return tokensAround(name, text).some((tokens) => binds.test(tokens) || isInPattern.test(tokens));
}

/** A file that `#[path]` or `include!` names is not the module that its place suggests. */
function isPlacedByPath(path: string, project: CheckedProject): boolean {
  const [ending = path, word = ""] = /(\w+)(?:\/mod)?\.rs$/.exec(path) ?? [];
  const names = new RegExp(`(?:\\bpath\\s*=|include!\\()\\s*"[^"]*\\b${escapeRegExp(ending)}"`);
  return project
    .filesMentioning(word)
    .some((each) => each.endsWith(".rs") && names.test(project.text(each) ?? ""));
}

/** A file beside `lib.rs` is taken for the library's, though a benchmark or a test may be what declares it. */
function isOfOtherTarget(path: string, project: CheckedProject): boolean {
  const folder = directoryOf(path);
  const declaration = new RegExp(
    `^(?:pub\\S*\\s+)?mod\\s+${escapeRegExp(fileNameOf(path).slice(0, -".rs".length))}\\s*;`,
    "m",
  );
  const declares = (other: string): boolean => declaration.test(project.text(other) ?? "");
  const roots = ["lib.rs", "main.rs"].map((name) => childPath(folder, name));
  return project.hasFile(roots[0] ?? "") && !roots.some(declares) && project.filesIn(folder).some(declares);
}
