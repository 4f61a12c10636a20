import type { ImportDeclaration, ImportDeclarationSpecifier, Node } from "oxc-parser";
import { PleatError } from "../../../base/errors.ts";
import { slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import {
  type Ranked,
  importBlock,
  intoOrderedList,
  placeImports,
} from "../../../syntax/editing/import-order.ts";
import { appendToList } from "../../../syntax/editing/lists.ts";
import { insertion, linesAfter, replacement, skipTrivia } from "../../../syntax/editing/text-edits.ts";
import { parseSource } from "../parse.ts";
import { programOf } from "./tree.ts";

const REQUIRE =
  /^(?:(?:const|let|var)\s[^=]+=\s*|import\s+[\w$]+\s*=\s*)?require\(\s*["'][^"']+["']\s*\)[\w$.]*;?$/;

/** A doc comment may speak of licences without being a notice. */
const LEGAL_NOTICE =
  /@(?:copyright|licen[cs]e)|^\W*(?:copyright|licen[cs]e:)|copyright (?:\(c\)|©|\d)|SPDX-|licen[cs]ed under|\b(?:MIT|BSD|ISC|Apache|Public) licen[cs]e/im;

export function addImport(source: EditSource, statement: string): TextEdit[] {
  const { text, path } = source;
  const sent = parseSource(statement, path.replace(/\.c?([jt]s)$/, ".m$1"));
  if (
    sent.errors.length > 0 ||
    sent.program.body.length === 0 ||
    !sent.program.body.every((node) => isImport(statement, node))
  )
    throw new PleatError(
      "INVALID_INPUT",
      'The value must be an import, such as import { name } from "./module".',
    );

  const { body } = programOf(text, path);
  const present = body.filter((node) => node.type === "ImportDeclaration");
  const edits: TextEdit[] = [];
  const added: string[] = [];
  const hosts = new Set<Node>();
  for (const node of sent.program.body) {
    const written = slice(statement, node);
    if (node.type !== "ImportDeclaration") {
      const plain = (code: string): string => code.replace(/[\s;]/g, "").replaceAll("'", '"');
      if (!body.some((other) => plain(slice(text, other)) === plain(written))) added.push(written);
      continue;
    }
    const alike = present.filter((other) => other.source.value === node.source.value);
    const missing = node.specifiers.filter((specifier) => !isBound(present, node, specifier));
    if (
      missing.length === 0 &&
      (node.specifiers.length > 0 || alike.some(({ importKind }) => importKind !== "type"))
    )
      continue;
    const promoted = missing.flatMap((specifier) => promotion(source, alike, specifier) ?? []);
    const fresh = missing.filter((specifier) => !promotion(source, alike, specifier));
    edits.push(...promoted);
    if (fresh.length === 0 && promoted.length > 0) continue;
    const host = alike.find((other) => !hosts.has(other) && canHost(other, node, fresh));
    if (host) hosts.add(host);
    if (host) edits.push(...merge(source, host, statement, fresh));
    else added.push(fresh.length === node.specifiers.length ? written : rewritten(statement, node, fresh));
  }
  if (added.length === 0) return edits;

  const leading = leadingStatements(text, body);
  const neighbours = leading
    .filter((node) => !isDirective(node))
    .map((node) => ({ start: node.start, end: node.end, ...ranked(slice(text, node)) }));
  const lines = added.map((line) => ({ ...ranked(line), line }));
  // An import that is there for its effects may have to stay before all that follow it.
  const free = neighbours.slice(neighbours.findLastIndex(({ rank }) => rank < 0) + 1);
  if (free.length > 0 && lines.every(({ rank }) => rank >= 0))
    return [...edits, ...placeImports(text, free, lines, false)];
  const last = leading.at(-1);
  const block = lines.some(({ rank }) => rank < 0) ? added.join("\n") : importBlock(lines, "");
  if (last) return [...edits, linesAfter(text, last.end, isDirective(last) ? `\n${block}` : block)];
  return [...edits, atTop(source, body[0]?.start, block)];
}

/** The directives and imports that head a file. */
export function leadingStatements(text: string, body: readonly Node[]): Node[] {
  const firstCode = body.findIndex((node) => !isDirective(node) && !isImport(text, node));
  return body.slice(0, firstCode < 0 ? undefined : firstCode);
}

function isImport(text: string, node: Node): boolean {
  return node.type === "ImportDeclaration" || REQUIRE.test(slice(text, node));
}

export function isDirective(node: Node): boolean {
  return node.type === "ExpressionStatement" && typeof node.directive === "string";
}

/** Node's own modules, packages, the project's aliases, then relative paths. Below zero, it binds nothing. */
function ranked(statement: string): Ranked {
  const module = /["']([^"']*)["'][^"']*$/.exec(statement)?.[1] ?? "";
  const kinds = [/^node:/, /^(?!@\/)[\w@]/, /^[^.]/, /^/];
  const rank = /^(?:import\s*["']|require)/.test(statement)
    ? -1
    : kinds.findIndex((kind) => kind.test(module));
  return { rank, module, key: module.toLowerCase() };
}

/** Below the comments that head the file, and above those that belong to its first statement. */
function atTop({ text, facts }: EditSource, firstStart: number | undefined, block: string): TextEdit {
  if (firstStart === undefined) return linesAfter(text, text.length, block);
  const heading = facts.comments.findLast(
    (comment) =>
      comment.end <= firstStart &&
      (/^[ \t]*\r?\n\s*\n/.test(text.slice(comment.end, firstStart)) || isAboutFile(slice(text, comment))),
  );
  const headEnd = heading?.end ?? /^#!.*/.exec(text)?.[0].length ?? 0;
  const start = headEnd === 0 ? 0 : text.lastIndexOf("\n", skipTrivia(text, headEnd)) + 1;
  return insertion(Math.max(start, headEnd), `${block}\n\n`);
}

function isAboutFile(comment: string): boolean {
  if (/^#!|^\/\/\/\s*<|@(?:ts-nocheck|ts-check|flow|jsx)/i.test(comment)) return true;
  return (comment.startsWith("/**") ? LEGAL_NOTICE : /copyright|licen[cs]e/i).test(comment);
}

function importedName(specifier: ImportDeclarationSpecifier): string {
  if (specifier.type !== "ImportSpecifier")
    return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
  return specifier.imported.type === "Literal" ? specifier.imported.value : specifier.imported.name;
}

function isTypeOnly(node: ImportDeclaration, specifier: ImportDeclarationSpecifier): boolean {
  return (
    node.importKind === "type" || (specifier.type === "ImportSpecifier" && specifier.importKind === "type")
  );
}

/** Whether the file has this binding. The same name from elsewhere is an error, as it would be declared twice. */
function isBound(
  present: readonly ImportDeclaration[],
  wanted: ImportDeclaration,
  specifier: ImportDeclarationSpecifier,
): boolean {
  for (const node of present) {
    const other = node.specifiers.find(({ local }) => local.name === specifier.local.name);
    if (!other) continue;
    if (node.source.value === wanted.source.value && importedName(other) === importedName(specifier))
      return !isTypeOnly(node, other) || isTypeOnly(wanted, specifier);
    throw new PleatError(
      "INVALID_INPUT",
      `The file imports another ${specifier.local.name} already. Give this one an alias with "as".`,
    );
  }
  return false;
}

/** A value is wanted of what was imported as a type only, so the `type` comes off. */
function promotion(
  { text }: EditSource,
  alike: readonly ImportDeclaration[],
  { local }: ImportDeclarationSpecifier,
): TextEdit | undefined {
  const node = alike.find(({ specifiers }) => specifiers.some((other) => other.local.name === local.name));
  if (!node) return undefined;
  if (node.importKind === "type" && node.specifiers.length > 1)
    throw new PleatError(
      "UNSUPPORTED",
      `${local.name} is imported with "import type". Change that with REPLACE_TEXT.`,
    );
  const from =
    node.importKind === "type"
      ? node.start
      : (node.specifiers.find((other) => other.local.name === local.name)?.start ?? 0);
  const start = text.indexOf("type", from);
  return replacement({ start, end: skipTrivia(text, start + "type".length) }, "");
}

function canHost(
  host: ImportDeclaration,
  wanted: ImportDeclaration,
  missing: readonly ImportDeclarationSpecifier[],
): boolean {
  const kinds = [...host.specifiers, ...missing].map(({ type }) => type);
  const defaults = kinds.filter((type) => type === "ImportDefaultSpecifier").length;
  return (
    host.specifiers.length > 0 &&
    missing.length > 0 &&
    host.importKind === wanted.importKind &&
    host.attributes.length + wanted.attributes.length === 0 &&
    !kinds.includes("ImportNamespaceSpecifier") &&
    defaults <= (host.importKind === "type" ? 0 : 1)
  );
}

function merge(
  { text, facts }: EditSource,
  host: ImportDeclaration,
  statement: string,
  missing: readonly ImportDeclarationSpecifier[],
): TextEdit[] {
  const isNamed = ({ type }: Node): boolean => type === "ImportSpecifier";
  const names = missing.filter(isNamed).map((specifier) => slice(statement, specifier));
  const [ordered, named] = intoOrderedList(text, host.specifiers.filter(isNamed), names);
  const byDefault = missing.find(({ type }) => type === "ImportDefaultSpecifier");
  const last = host.specifiers.at(-1) as ImportDeclarationSpecifier;
  const open = text.slice(0, host.source.start).indexOf("{", host.start);
  const edits = byDefault ? [insertion(open, `${byDefault.local.name}, `), ...ordered] : ordered;
  if (named.length === 0) return edits;
  if (open < 0) return [insertion(last.end, `, { ${named.join(", ")} }`)];
  const next = skipTrivia(text, Math.max(last.end, open + 1), facts.comments);
  const lastEnd = text[next] === "," ? next + 1 : Math.max(last.end, open + 1);
  return [
    ...edits,
    ...appendToList(
      text,
      { start: open, end: skipTrivia(text, lastEnd, facts.comments) + 1 },
      lastEnd,
      named,
    ),
  ];
}

function rewritten(
  statement: string,
  node: ImportDeclaration,
  specifiers: readonly ImportDeclarationSpecifier[],
): string {
  const written = (isNamed: boolean): string[] =>
    specifiers
      .filter(({ type }) => (type === "ImportSpecifier") === isNamed)
      .map((specifier) => slice(statement, specifier));
  const clauses = [
    ...written(false),
    ...(written(true).length > 0 ? [`{ ${written(true).join(", ")} }`] : []),
  ];
  return `import ${node.importKind === "type" ? "type " : ""}${clauses.join(", ")} from ${statement.slice(node.source.start, node.end)}`;
}
