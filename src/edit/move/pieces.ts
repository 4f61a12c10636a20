// Which text goes with a symbol, and where it lands in its new file.
import { extensionOf } from "../../base/paths.ts";
import { contains, isFirstOnLine, slice } from "../../base/positions.ts";
import { type IndexedSymbol, addressOf, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfPath } from "../../languages/registry.ts";
import type { EditSource, TextEdit } from "../../model/editor.ts";
import {
  type FileFacts,
  type ReferenceFact,
  type SymbolFact,
  hasFlag,
  isRoutineKind,
  isTypeKind,
} from "../../model/facts.ts";
import type { MoveRules } from "../../model/moving.ts";
import {
  applyEdits,
  indentAt,
  insertion,
  replacement,
  skipBlanksBack,
  skipTrivia,
} from "../../syntax/editing/text-edits.ts";
import type { Draft } from "../draft.ts";
import { protectionError } from "../guards/protections.ts";
import { codeLines, withLineFeeds } from "../layout/fit.ts";
import { shiftLines } from "../layout/indentation.ts";
import { endOfLastLine, startWithComments, withoutFarSemicolon } from "../layout/surroundings.ts";
import type { OpenFile } from "../open-file.ts";
import { refusal } from "./needs.ts";
import { type Piece, stemOf } from "./relocation.ts";

/** The symbol's own statement, its twins', and those of the members that are declared outside it. */
export async function piecesOf(
  view: IndexView,
  rules: MoveRules,
  symbol: IndexedSymbol,
  to: string,
  open: (path: string) => Promise<OpenFile>,
): Promise<Piece[]> {
  const { file, label, name } = symbol;
  const parent = parentOf(symbol);
  if (
    languageOfPath(to)?.family !== file.language.family ||
    (extensionOf(to) !== extensionOf(file.path) && languageOfPath(to) !== file.language && !to.endsWith("x"))
  )
    throw refusal(
      `${to} is not a ${extensionOf(file.path)} file. Give the path of the file that ${label} goes to.`,
    );
  const isStaticMember =
    parent?.parent === -1 &&
    (hasFlag(symbol, "static") || (isTypeKind(symbol.kind) && symbol.kind !== "class"));
  if (symbol.kind === "test" && !rules.packages) throw refusal(`${label} is a test case. Use REPLACE_TEXT.`);
  if (parent && !(rules.packages?.holder && isStaticMember))
    throw refusal(
      `${label} is part of ${parent.label}. Move that${rules.packages?.holder ? ", or make it static first" : ""}.`,
    );
  if (rules.packages?.holder && !parent && hasFlag(symbol, "exported") && stemOf(to) !== name)
    throw refusal(
      `${label} is public, so its file must bear its name. Give a path that ends in ${name}${extensionOf(to)}, or RENAME it first.`,
    );
  const holder = parent && !(isTypeKind(symbol.kind) && stemOf(to) === name) ? stemOf(to) : undefined;
  const isSameScope =
    view.outline(to)?.scope === file.scope ||
    (rules.packages && to.replace(/[^/]*$/, "") === file.path.replace(/[^/]*$/, ""));
  const scopeMates = isSameScope
    ? [file]
    : view.files.inScope(file.scope).flatMap(({ path }) => view.outline(path) ?? []);
  const members =
    symbol.owner || parent
      ? []
      : scopeMates.flatMap((each) => each.childrenOf().filter(({ owner }) => owner?.split(".")[0] === name));
  const twins = file
    .named(name)
    .filter(
      (each) =>
        each.qualifiedName === symbol.qualifiedName &&
        (each === symbol || !parent || hasFlag(each, "static")) &&
        (name !== "init" || each === symbol || !rules.packages),
    );
  if (symbol.owner && !isSameScope)
    throw refusal(`${label} belongs to ${symbol.owner}. Move that, and it goes along.`);

  const pieces: Piece[] = [];
  for (const each of [...twins, ...members]) {
    const opened = await open(each.file.path);
    const source = await opened.source();
    const statement = await withoutFarSemicolon(opened, rules.statementOf?.(source, each) ?? each);
    const start = startWithComments(
      opened,
      source,
      statement,
      contains(statement, each) && statement.start < each.start ? undefined : each.doc,
    );
    const end = endOfLastLine(opened, source, statement);
    const isNested =
      !parent &&
      !each.headerPrefix &&
      indentAt(source.text, start) !== "" &&
      opened.editor?.emptyBlock !== undefined;
    if (end === undefined || !isFirstOnLine(source.text, start) || isNested)
      throw refusal(
        `${addressOf(each)} is not a statement on lines of its own, at the top level. Use REPLACE_TEXT.`,
      );
    const protection = opened.protections.find((other) => other.start < end && start < other.end);
    if (protection) throw protectionError(opened, protection, "this would move it");
    const symbols = each.file
      .childrenOf(parent)
      .filter((other) => start <= other.nameStart && other.nameStart < end);
    pieces.push({ file: opened, start, end, symbols, to, holder });
  }
  return pieces;
}

/** A piece's code with the edits that fall in it, as it will stand at `indent`. */
export function codeOf(
  piece: Piece,
  source: EditSource,
  edits: readonly TextEdit[],
  indent: string,
  unit: string,
): string {
  const { file, symbols, holder } = piece;
  const [first] = symbols;
  const inner = edits.filter((edit) => contains(piece, edit));
  // An entry of a group takes the group's keyword along; a member that becomes a type of its own loses two.
  const fact = source.facts.symbols[first?.index ?? -1];
  if (fact?.headerPrefix && indentAt(file.raw, piece.start) !== "" && fact.parent < 0)
    inner.unshift(insertion(fact.start, `${fact.headerPrefix} `));
  const modifiers =
    fact && fact.parent >= 0 && holder === undefined
      ? file.editor?.slot(source, fact, "modifiers")
      : undefined;
  if (modifiers)
    inner.push(
      replacement(modifiers, slice(file.raw, modifiers).replace(/\b(?:static|private|protected)\s+/g, "")),
    );
  const own = indentAt(file.raw, piece.start);
  const code = own + withLineFeeds(applyEdits(file.raw.slice(0, piece.end), inner).slice(piece.start));
  if (own === indent && unit === file.indentUnit) return code;
  const lines = codeLines(file, { start: piece.start - own.length, end: piece.end }, code);
  return shiftLines(lines, own, indent, unit).join("\n");
}

/** Whether a use runs as its file is loaded, rather than when a function is called. */
export function runsOnLoad(
  { symbols }: Pick<FileFacts, "symbols">,
  { within, start }: ReferenceFact,
): boolean {
  for (let symbol = symbols[within]; symbol; symbol = symbols[symbol.parent])
    if (isRoutineKind(symbol.kind) && symbol.body && start >= symbol.body.start) return false;
  return true;
}

/** At the end of the file or of its type, but above what uses the code. */
export async function insertCode(
  draft: Draft,
  code: string,
  pieces: readonly Piece[],
  origin: FileFacts,
): Promise<void> {
  const { text, facts } = await draft.source();
  const rules = draft.editor.moving as MoveRules;
  const gap = "\n".repeat((draft.editor.topLevelGap ?? 1) + 1);
  const holder = pieces[0]?.holder;
  const type = facts.symbols.find(({ name, parent }) => name === holder && parent < 0);
  if (holder !== undefined) {
    if (type?.kind !== "class" || !type.body)
      throw refusal(`${draft.path} has no class ${holder} to take it.`);
    const last = skipBlanksBack(text, type.body.end - 1);
    const lead = last === type.body.start + 1 ? "\n" : gap;
    return draft.apply([replacement({ start: last, end: type.body.end - 1 }, `${lead}${code}\n`)]);
  }
  const names = new Set(pieces.flatMap(({ symbols }) => symbols.map(({ name }) => name)));
  const isEarly = (facts: FileFacts, each: ReferenceFact): boolean =>
    !rules.packages &&
    each.kind !== "import" &&
    (each.kind !== "type" || rules.cycles === "import") &&
    runsOnLoad(facts, each);
  const needed = origin.references.filter(
    (each) =>
      pieces.some((piece) => contains(piece, { start: each.start, end: each.start })) &&
      isEarly(origin, each),
  );
  const statements = [...facts.symbols.filter(({ parent }) => parent < 0), ...facts.imports].filter(
    ({ start }) => indentAt(text, start) === "",
  );
  const endBefore = (offset: number): number =>
    Math.max(
      0,
      ...statements.filter(({ end }) => end <= offset).map(({ end }) => text.indexOf("\n", end - 1)),
    );
  const neededAfter = (offset: number): SymbolFact | undefined =>
    facts.symbols.find(
      ({ name, parent, start }) => parent < 0 && start > offset && needed.some((each) => each.name === name),
    );
  const uses = facts.references.filter(
    ({ name, term, kind }) => !rules.packages && names.has(name) && term.op !== "member" && kind !== "import",
  );
  // A function that uses it may itself be called while loading.
  const firstUse =
    uses[0] && !neededAfter(endBefore(uses[0].start)) ? uses[0] : uses.find((each) => isEarly(facts, each));
  const limit = Math.min(firstUse?.start ?? Infinity, rules.ending?.exec(text)?.index ?? Infinity);
  if (limit === Infinity) {
    const end = skipBlanksBack(text, text.length);
    const isUnterminated = end > 0 && end === text.length && draft.original !== "";
    return draft.apply([
      replacement(
        { start: end, end: text.length },
        (end > 0 ? gap : "") + code + (isUnterminated ? "" : "\n"),
      ),
    ]);
  }
  const previous = endBefore(limit);
  const late = neededAfter(previous);
  if (late)
    throw refusal(`${draft.path} uses it while loading, before ${late.name} is defined, which it needs.`);
  const blanks = { start: skipBlanksBack(text, previous), end: skipTrivia(text, previous) };
  draft.apply([replacement(blanks, (blanks.start > 0 ? gap : "") + code + gap)]);
}
