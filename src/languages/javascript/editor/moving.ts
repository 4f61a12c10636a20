import { posix } from "node:path";
import { PleatError } from "../../../base/errors.ts";
import { directoryOf, extensionOf, fileNameOf, joinPath } from "../../../base/paths.ts";
import { overlaps, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import { type SymbolFact, isTypeKind } from "../../../model/facts.ts";
import type { ProjectFiles } from "../../../model/language.ts";
import type { MoveRules, Precedent } from "../../../model/moving.ts";
import { insertion, linesAfter, replacement, skipBlanksBack } from "../../../syntax/editing/text-edits.ts";
import { enclosingPackage, findInPackage } from "../modules/packages.ts";
import { moduleRules } from "../modules/rules.ts";
import { CODE_EXTENSION, findModuleFile } from "../modules/source-files.ts";
import { mapByPaths, pathSettingsFor } from "../modules/tsconfig.ts";
import { isDirective } from "./imports.ts";
import { importsIn } from "./module-uses.ts";
import { statementOf } from "./slots.ts";
import { programOf } from "./tree.ts";

const ES_MODULE = /^(?:import|export)\b(?!\s*[(.])/m;
const WHOLE_EXPORT = /^module\.exports\s*=/m;
const RELATIVE = /^\.\.?(?:\/|$)/;

export const moving: MoveRules = {
  importsIn,
  writeImport(imports, { text, path }) {
    const [{ specifier, name, local, role, isTypeOnly, form = isCommonJs(text) ? "require" : "" }] = imports;
    const [, quote = /"/.test(text) || !/'/.test(text) ? '"' : "'"] =
      /(?:from\s*|require\()(["'])/.exec(text) ?? [];
    const from = quote + specifier + quote;
    const list = (joiner: string): string => {
      const names = imports.map((each) =>
        each.name === each.local ? each.name : `${each.name}${joiner}${each.local}`,
      );
      return /(?:import|export|const) \{\w/.test(text) && !/(?:import|export|const) \{ /.test(text)
        ? `{${names.join(", ")}}`
        : `{ ${names.join(", ")} }`;
    };
    if (/^\w/.test(form))
      return `const ${name === undefined ? local : list(": ")} = ${form}(${from})${semicolonOf(text)}`;
    const isDefault = name === "default" && role === "binds" && imports.length === 1;
    const clause = name === undefined ? `* as ${local}` : isDefault ? local : list(" as ");
    const type = isTypeOnly && /tsx?$/.test(path) ? " type" : "";
    return `${role === "binds" ? "import" : "export"}${type} ${clause} from ${from}${form}${semicolonOf(text)}`;
  },
  specifiers,
  locate,
  moduleLocal: ({ specifier }) =>
    fileNameOf(specifier.replace(CODE_EXTENSION, "").replace(/\/index$/, ""))
      .replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase())
      .replace(/^(?=\d|$)/, "_"),
  namesInComment: (comment) =>
    [
      ...comment.matchAll(/\{@link\w*\s+([\w$]+)|@(?:type|param|returns?|typedef|satisfies)\s*\{(.*)\}/g),
    ].flatMap(([, link, type]) => link ?? type?.match(/(?<![\w$.])[\w$]+/g) ?? []),
  longhand: (key, value) => `${key}: ${value}`,
  cycles: "use",
  timingOf: (statement) =>
    /\brequire\(/.test(statement) ? undefined : /\bimport\s*\(/.test(statement) ? "later" : "hoisted",
  replacesModule: WHOLE_EXPORT,
  placeBound:
    /\b__dirname\b|\b__filename\b|\bimport\.meta\.(?:dirname|glob|url(?!\s*\)))|\bimport\(`\.|\brequire\.context\b/g,
  unchecked: /^\/\/\s*@ts-nocheck\b.*/m,
  preamble: ({ text, path }) =>
    programOf(text, path)
      .body.filter(isDirective)
      .map((node) => slice(text, node))
      .join("\n"),
  ending: WHOLE_EXPORT,
  statementOf,
  isTypeOnly: (_, { kind }) => kind === "interface" || kind === "type",
  objection(code, from, to) {
    if (
      to.text &&
      isCommonJs(to.text) !== isCommonJs(from.text) &&
      (isCommonJs(to.text) || ES_MODULE.test(to.text))
    )
      return "one is an ES module and the other CommonJS";
    return /^(?:module\.)?exports\b.*=/m.test(code) && /^\s*module\.exports\s*=/m.test(to.text ?? "")
      ? "that file replaces module.exports"
      : undefined;
  },
  isEntry(path, files) {
    const own = enclosingPackage(path, files);
    const hasEntry = own && (own.manifest.exports ?? own.manifest.main ?? own.manifest.module) !== undefined;
    return hasEntry === true && findInPackage(own, ".", { files, prefersTyped: true }) === path;
  },
  expose,
  namedDefault,
  // A file without imports and exports is a script, which nothing can import.
  mend: (before, text) =>
    ES_MODULE.test(before) && !ES_MODULE.test(text)
      ? [linesAfter(text, text.length, `${text.trim() && "\n"}export {}${semicolonOf(before)}`)]
      : [],
};

function isCommonJs(text: string): boolean {
  return !ES_MODULE.test(text) && /\brequire\(|\bexports\b/.test(text);
}

function semicolonOf(text: string): string {
  return /;\s*$/m.test(text) || !/^\s*(?:import|const|let|return)\b.*[^{([,\s]\s*$/m.test(text) ? ";" : "";
}

function expose(
  { text, path, facts }: EditSource,
  local: string,
  name: string,
  origin: EditSource,
): TextEdit[] {
  const isOwn = ({ term }: (typeof facts.exports)[number]): boolean =>
    !("index" in term) || term.op !== "symbol" || facts.symbols[term.index]?.name === local;
  const present = facts.exports.filter((each) => each.name === name);
  if (!present.every(isOwn))
    throw new PleatError("INVALID_INPUT", `${path} exports another ${name} already.`);
  if (present.length > 0) return [];
  const end = semicolonOf(text);
  const append = (line: string): TextEdit[] => [linesAfter(text, text.length, `\n${line}${end}`)];
  const { body } = programOf(text, path);
  if (!ES_MODULE.test(text) && (isCommonJs(text) || isCommonJs(origin.text))) {
    const item = local === name ? name : `${name}: ${local}`;
    const whole = body.find((node) => /^module\.exports\s*=/.test(slice(text, node)));
    const open = whole && /^module\.exports\s*=\s*\{/.exec(slice(text, whole));
    if (!whole && !/\bexports\./.test(text)) return append(`module.exports = { ${item} }`);
    if (!whole || !open) return append(`module.exports.${name} = ${local}`);
    const closing = text.lastIndexOf("}", whole.end);
    const last = skipBlanksBack(text, closing);
    if (text[last - 1] === "{") return [replacement({ start: last, end: closing }, ` ${item} `)];
    const start = whole.start + open[0].length;
    return [insertion(start, `${/^\s*/.exec(text.slice(start))?.[0]}${item},`)];
  }
  if (name === "default") return append(`export default ${local}`);
  const symbols = facts.symbols.filter((each) => each.parent < 0 && each.name === local && !each.owner);
  // Each overload is a statement of its own.
  const statements = body.filter((node) =>
    symbols.some(({ start, end: last }) => start < node.end && node.start < last),
  );
  const isPlain = ({ type }: (typeof body)[number]): boolean =>
    /^(?!Export).*(?:Declaration|DeclareFunction)$/.test(type);
  if (local === name && statements.length > 0 && statements.every(isPlain)) {
    const isDecorated = (start: number): boolean => text[start] === "@";
    return statements.map(({ start }) =>
      insertion(isDecorated(start) ? (symbols[0]?.header.start ?? start) : start, "export "),
    );
  }
  const isType =
    symbols.length > 0 &&
    symbols.every(({ kind }) => isTypeKind(kind) && kind !== "class" && kind !== "enum");
  return append(`export ${isType ? "type " : ""}{ ${local === name ? name : `${local} as ${name}`} }`);
}

function namedDefault({ text, path }: EditSource, symbol: SymbolFact, name: string): TextEdit[] {
  return programOf(text, path).body.flatMap((node) => {
    if (node.type !== "ExportDefaultDeclaration" || !overlaps(node, symbol)) return [];
    const head = /\bdefault\b\s*((?:abstract\s+)?class\b|(?:async\s+)?function\b(?:\s*\*)?)?/.exec(
      slice(text, node),
    );
    const [word = "", keyword] = head ?? [];
    const start = node.start + (head?.index ?? 0);
    const isDeclaration = /Declaration$|^TSDeclareFunction$/.test(node.declaration.type);
    if (!isDeclaration) return replacement({ start, end: start + "default".length }, `const ${name} =`);
    const declared = symbol.name === "default" ? `${keyword} ${name}` : (keyword ?? "");
    return replacement({ start, end: start + word.length }, declared);
  });
}

/** Images and styles too. A relative path that leads nowhere, as to a generated file, is taken as it is. */
function locate(specifier: string, from: string, files: ProjectFiles): string | undefined {
  const plain = specifier.replace(/\?.*/, "");
  const resolution = moduleRules.resolve(plain, from, files);
  if (resolution.found === "project") return resolution.scope;
  const search = { files, prefersTyped: /tsx?$/.test(from) };
  const path = RELATIVE.test(plain) ? joinPath(directoryOf(from), plain) : undefined;
  if (path !== undefined) return findModuleFile(path, search) ?? path;
  const aliased = pathSettingsFor(from, files).flatMap((settings) => mapByPaths(plain, settings));
  return aliased.flatMap((target) => findModuleFile(target, search) ?? [])[0];
}

/** With the precedent's alias, ending and query. A relative path never leaves a package unless that did. */
function specifiers(scope: string, from: string, files: ProjectFiles, like: Precedent | undefined): string[] {
  const [, written = ".", query = ""] = /^([^?]+)(.*)/.exec(like?.specifier ?? "") ?? [];
  const stem = scope.replace(CODE_EXTENSION, "");
  const compiled = stem + extensionOf(scope).replace(/ts$|tsx$/, "js");
  const own = enclosingPackage(from, files);
  const needsEnding = like
    ? CODE_EXTENSION.test(written)
    : from.endsWith(".mjs") ||
      (own?.manifest.type === "module" && (from.endsWith(".js") || usesNodeResolution(from, files)));
  const paths =
    stem === scope || /\.[cm]?tsx?$/.test(written)
      ? [scope]
      : needsEnding
        ? [compiled, scope]
        : [
            ...(written.endsWith("/index") ? [] : [stem.replace(/(?:^|\/)index$/, "")]),
            stem,
            compiled,
            scope,
          ];
  const relative = (path: string): string =>
    (posix.relative(`/${directoryOf(from)}`, `/${path}`) || ".").replace(/^(?!\.\.?(?:\/|$))/, "./");
  const prefixes = like && !RELATIVE.test(written) ? aliasesOf(written, like.scope, from, files) : [];
  const aliased = prefixes.flatMap(([alias, folder]) =>
    paths.flatMap((path) => (path.startsWith(folder) ? alias + path.slice(folder.length) : [])),
  );
  const home = enclosingPackage(scope, files);
  const isNear = home?.directory === own?.directory || (like !== undefined && RELATIVE.test(written));
  const byName = typeof home?.manifest.name === "string" ? [home.manifest.name] : [];
  return [...aliased, ...(isNear ? paths.map(relative) : byName)].map((each) => each + query);
}

function usesNodeResolution(from: string, files: ProjectFiles): boolean {
  const folder = pathSettingsFor(from, files)[0]?.directory ?? "";
  return /"module(?:Resolution)?"\s*:\s*"node(?:next|\d\d)"/i.test(
    files.manifest(joinPath(folder, "tsconfig.json") ?? "") ?? "",
  );
}

/** Pairs of a prefix and the folder that it stands for: the precedent's own, then the configured ones. */
function aliasesOf(specifier: string, target: string, from: string, files: ProjectFiles): [string, string][] {
  const bare = (path: string): string[] =>
    path
      .replace(CODE_EXTENSION, "")
      .replace(/\/index$/, "")
      .split("/");
  const [words, folders] = [bare(specifier), bare(target)];
  const prefix = (parts: readonly string[]): string => parts.map((part) => `${part}/`).join("");
  const pairs: [string, string][] = [];
  while (words.length > 0 && words.pop() === folders.pop()) pairs.push([prefix(words), prefix(folders)]);
  for (const settings of pathSettingsFor(from, files)) {
    for (const alias of Object.keys(settings.paths ?? {}).filter((pattern) => pattern.endsWith("*")))
      pairs.push([alias.slice(0, -1), mapByPaths(alias, settings)[0]?.slice(0, -1) ?? ""]);
  }
  return pairs;
}
