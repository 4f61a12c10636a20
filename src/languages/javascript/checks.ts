import { ancestorsOf, childPath, directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import { slice } from "../../base/positions.ts";
import { escapeRegExp, wordSet } from "../../base/text.ts";
import {
  BUILD_MAY_MAKE,
  type CheckRules,
  type CheckedProject,
  type Miss,
  type SnippetFrame,
} from "../../model/checks.ts";
import type { SymbolFact } from "../../model/facts.ts";
import { JavaScriptLibraries } from "./libraries/lookup.ts";
import { installedFolder, isTyped } from "./libraries/packages.ts";
import { parseManifest, stringsOf } from "./modules/manifests.ts";
import { splitSpecifier } from "./modules/packages.ts";
import { CODE_EXTENSION } from "./modules/source-files.ts";
import { excuseInComponent } from "../../containers/excuses.ts";

const BUILTIN_TYPES = wordSet("String Number Boolean BigInt Symbol RegExp Object Array Set Map WeakMap");
const TEST_GLOBALS = wordSet(`describe it test expect suite context specify before after beforeEach afterEach
  beforeAll afterAll jest vi vitest assert should chai sinon jasmine spyOn fail pending fit xit xtest fdescribe
  xdescribe setup teardown suiteSetup suiteTeardown bench expectTypeOf assertType cy Cypress QUnit`);
/** Runtimes, and libraries that a page loads with a script tag. */
const HOST_GLOBALS =
  wordSet(`Deno Bun chrome browser define $ jQuery JQuery google gtag ga dataLayer ActiveXObject
  WScript Components EdgeRuntime JSX`);
const SETTINGS_FILE = /(?:^|\/)(?:\.[^/]*rc[^/]*|[^/]*config[^/]*|package\.json|biome\.jsonc?|[^/]*\.html?)$/;

export const checks: CheckRules = {
  environmentOf: (path, project) =>
    ancestorsOf(path).find((folder) => project.hasFile(childPath(folder, "package.json"))) ?? "",
  declaresDependencies: (path) => fileNameOf(path) === "package.json",
  openLibraries: (folder, project) => new JavaScriptLibraries(folder, project),
  isStaticallyTyped: isTyped,
  excuse,
  typeOfBuiltin: (name) =>
    name === "promise" ? "Promise" : name === "tuple" ? "Array" : BUILTIN_TYPES.has(name) ? name : undefined,
  rootTypes: { instance: "Object", class: "Function", function: "Function" },
  builtinsAreBare: false,
  textType: "String",
  notIterable: wordSet("Number Boolean BigInt"),
  constructorNames: ["constructor"],
  passesReceiverThroughType: false,
  bindsHiddenNames: false,
  assignsByName: (name, text) => new RegExp(`defineProperty\\(.*["']${escapeRegExp(name)}["']`).test(text),
  testsValue(name, text) {
    const word = escapeRegExp(name);
    return new RegExp(`(?:\\b(?:if|while|typeof)|&&)[ (!]+${word}\\b|\\b${word} (?:&&|\\?)`).test(text);
  },
  surplusArguments: {
    mentionsMoreParameters: ({ header, doc, parameterLists }, text) =>
      /\([^]*\/[*/]/.test(slice(text, header)) ||
      (doc ? (slice(text, doc).match(/@param\s*(?:\{.*\})?\s*\[?[\w$]+(?![\w$.])/g)?.length ?? 0) : 0) >
        (parameterLists?.[0]?.length ?? 0),
    namesPassedAt: (text, offset) =>
      /^\s*\(([\w$\s,]*)\)/
        .exec(text.slice(offset, offset + 400))?.[1]
        ?.split(",")
        .map((name) => name.trim()),
  },
  frameSnippet,
  excuseSyntax(text) {
    if (/@(?:no)?flow\b|\bflow-typed\b/.test(text.slice(0, 2000))) return "it is written for Flow";
    return /\{%.*%\}|<%.*%>|(?<!=)\{\{[ -]*[.\w][^:{}]*\}\}/.test(text) ? "it is a template" : undefined;
  },
};

function excuse(miss: Miss, project: CheckedProject): string | undefined {
  const { sought, name, path, owner, reference } = miss;
  if (isTyped(path) && /^[ \t]*\/\/\s*@ts-nocheck/m.test(project.text(path) ?? ""))
    return "the file has @ts-nocheck";
  if (
    reference?.guarded &&
    /@ts-(?:expect-error|ignore)/.test(linesBefore(project.text(path) ?? "", reference.start))
  )
    return "a comment tells the compiler to pass over it";
  if (sought === "module") return excuseModule(miss, project);
  if (isTypeInComment(name, project)) return "a comment declares it as a type";
  if (sought === "name") return excuseName(miss, project) ?? excuseInComponent(name, path, project);
  if (
    name === "__proto__" ||
    name === "__esModule" ||
    (name === "default" && sought === "member" && owner?.isLibrary)
  )
    return "the runtime supplies it";
  const holder = reference?.term.op === "member" ? reference.term.of : undefined;
  if (
    holder?.op === "global" &&
    (HOST_GLOBALS.has(holder.name) || TEST_GLOBALS.has(holder.name)) &&
    !owner?.isLibrary
  )
    return "the host may have more than the project declares";
  if (isTyped(path)) return undefined;
  if (reference?.kind === "type") return "it stands in a comment";
  const [typeName = ""] = miss.lineage ?? [];
  const builtIn = (globalThis as Record<string, { prototype?: object } | undefined>)[typeName];
  if (owner?.isLibrary && name in (builtIn?.prototype ?? {})) return "this version of Node has it";
  if (owner?.isLibrary && name.startsWith("_")) return "declarations leave private names out";
  if (!miss.isSlip && miss.lineage?.some((type) => type === "Node" || type === "Event") && owner?.isLibrary)
    return "the page decides which kind of element or event it is";
  if (holder?.op === "global" && /^(?:Math|Number|JSON|Object|Array|Reflect)$/.test(holder.name))
    return undefined;
  const isRead = reference?.arguments === undefined && sought === "member";
  return isRead && owner?.is !== "module" && (owner?.isLibrary || owner?.is === "builtin")
    ? "untyped code may put any property on an object"
    : undefined;
}

function isTypeInComment(name: string, project: CheckedProject): boolean {
  const tag = new RegExp(
    String.raw`@(?:typedef\s*(?:\{[^@]*\})?|callback)[\s*]*${escapeRegExp(name)}(?![\w$])`,
  );
  return project.filesMentioning(name).some((path) => !isTyped(path) && tag.test(project.text(path) ?? ""));
}

/** Enough to hold the comments above a line. */
function linesBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - 2000), offset);
}

function excuseName({ name, path, reference }: Miss, project: CheckedProject): string | undefined {
  if (reference?.kind === "type" && !isTyped(path)) return "it stands in a comment";
  if (HOST_GLOBALS.has(name) || /^(?:XR|GPU)[A-Z]|^__\w+__$/.test(name))
    return "a host or a bundler may supply it";
  const isInTests = /(?:^|[/._-])(?:tests?|specs?|e2e|cy|bench|setup\w*|__\w+__)[/._-]/i.test(path);
  const text = project.text(path) ?? "";
  if (TEST_GLOBALS.has(name) && (isInTests || text.includes("import.meta.vitest")))
    return "the test runner may supply it";
  if (/^#!.*\bzx\b/.test(text)) return "zx may supply it";
  if (name in globalThis) return "this version of Node has it";
  const word = `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
  const isAugmenting = ({ kind, nameStart, end }: SymbolFact): boolean =>
    kind === "namespace" &&
    /["']/.test(text.charAt(nameStart - 1)) &&
    reference !== undefined &&
    nameStart < reference.start &&
    reference.start < end;
  if (project.outline(path)?.symbols.some(isAugmenting)) return "the module that is added to may export it";
  if (new RegExp(`/[*/]\\s*globals?\\s[^*]*${word}`).test(text)) return "a comment declares it global";
  if (project.outline(path)?.module.traits?.includes("script") && /^\s*with\s*\(/m.test(text))
    return "a with statement may supply it";
  const host = String.raw`\b(?:globalThis|global|window|self)\b(?: as \w+\))?`;
  const isAssigned = new RegExp(
    String.raw`${host}(?:(?:\.|\[["'])${word}(?:["']\])?\s*[?|]*=(?!=)|, *["']${word})`,
  );
  const isMadeGlobal = new RegExp(
    String.raw`(?:^|[;{])\s*(?:${word}|\[[\w\s,.]*${word}[\w\s,.]*\])\s*=(?![=>])`,
    "m",
  );
  const isPlainScript = (each: string): boolean => {
    const outline = project.outline(each);
    return outline?.module.traits?.includes("script") === true && outline.imports.length === 0;
  };
  for (const other of project.filesMentioning(name)) {
    const outline = project.outline(other);
    if (other !== path && SETTINGS_FILE.test(other) && !other.endsWith("package.json"))
      return `${other} may define it`;
    const otherText = project.text(other) ?? "";
    if (isAssigned.test(otherText)) return `${other} puts it on the global object`;
    const isPage = !CODE_EXTENSION.test(other) && !/\.(?:md|rst|txt)$/.test(other);
    if (isPage && isPlainScript(path) && !isTyped(path)) return `${other} may define it for this script`;
    const isSloppy = isPlainScript(other) && isPlainScript(path) && !isTyped(other);
    if (isSloppy && isMadeGlobal.test(otherText) && !/["']use strict["']/.test(otherText))
      return `the script ${other} makes it by assigning to it`;
    const declares = outline?.symbols.some((symbol) => symbol.name === name && symbol.parent < 0);
    if (declares && isPlainScript(other)) return `the script ${other} declares it`;
  }
  const manifests = ancestorsOf(path).map((folder) => project.text(childPath(folder, "package.json")) ?? "");
  const types = new RegExp(`"@types/${escapeRegExp(name)}\\b`, "i");
  const isNamespace = reference?.kind === "type" && text[reference.start + name.length] === ".";
  return isNamespace && (name === "React" || manifests.some((manifest) => types.test(manifest)))
    ? "a package of types may declare it"
    : undefined;
}

function excuseModule({ name, path }: Miss, project: CheckedProject): string | undefined {
  if (/\bfunction ?\([\w, ]*\brequire\b/.test(project.text(path) ?? ""))
    return "the file brings its own require";
  if (name.startsWith(".")) {
    const stem = joinPath(directoryOf(path), name)?.replace(CODE_EXTENSION, "") ?? "";
    const endings = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", "/index.ts", "/index.js"];
    if (/\.html?$/.test(path)) return "a page takes it from its server";
    if (project.hasFile(childPath(stem.replace(/\/$/, ""), "package.json")))
      return "the entry of its package may not be built";
    if (endings.some((ending) => project.isIgnored(stem + ending)))
      return "its file is ignored, so Pleat does not read it";
    // Where all of `*.js` is ignored, that says nothing of a file that TypeScript would take for it.
    const wanted = isTyped(path) ? `${stem}.ts` : `${stem}.js`;
    return project.wouldBeIgnored(wanted) || project.wouldBeIgnored(`${stem}/`) ? BUILD_MAY_MAKE : undefined;
  }
  const absent = absentSettingsOf(path, project);
  if (absent) return `${absent} may declare it, and is not installed`;
  const [packageName] = splitSpecifier(name);
  const quoted = new RegExp(`(?:["'/]|^\\s*)${escapeRegExp(packageName)}(?:["'/@]|:)`, "m");
  const declaration = new RegExp(`declare module ["']${escapeRegExp(packageName)}["'/]`);
  const word = /[\p{L}_][\p{L}\p{N}_]*/u.exec(packageName)?.[0] ?? "";
  for (const other of project.filesMentioning(word)) {
    const text = project.text(other) ?? "";
    if (declaration.test(text)) return `${other} declares it`;
    const mayMap =
      /(?:^|\/)(?:[^/]*config[^/]*|\.babelrc|deno\.jsonc?|import_?map\.json|[^/]*\.html|[^/]*lock[^/]*)$/;
    const isKnownPackage = project.disk.isDirectory(`${project.disk.root}/node_modules/${packageName}`);
    if (other !== path && !isKnownPackage && mayMap.test(other) && quoted.test(text))
      return `${other} names it`;
  }
  return undefined;
}

/** A package that the nearest config extends, and that may bring aliases or declarations of modules. */
function absentSettingsOf(path: string, project: CheckedProject): string | undefined {
  const config = ancestorsOf(path)
    .map((folder) => childPath(folder, "tsconfig.json"))
    .find((each) => project.hasFile(each));
  const from = `${project.disk.root}/${directoryOf(path)}`;
  return stringsOf(config && parseManifest(project.text(config))?.extends)
    .filter((specifier) => !specifier.startsWith("."))
    .map((specifier) => splitSpecifier(specifier)[0])
    .find(
      (name) =>
        !installedFolder(name, from, project.disk) &&
        !project.filesNamed("package.json").some((each) => parseManifest(project.text(each))?.name === name),
    );
}

function frameSnippet(code: string, hostText: string | undefined): SnippetFrame[] {
  const before = hostText === undefined ? "" : `${hostText}\n;`;
  return [
    { before, code, after: "\n" },
    { before: `${before}(async function* () {`, code, after: "\n});\n" },
    { before: `${before}(class {`, code, after: "\n});\n" },
  ];
}
