import type { Statement } from "oxc-parser";
import { type Span, lineEndAt, partitionPoint } from "../../../base/positions.ts";
import { type FileFacts, SymbolFlag } from "../../../model/facts.ts";
import { type NameDraft, Scope, bindingsOf } from "../../../syntax/drafts.ts";
import { FactsBuilder } from "../../../syntax/facts-builder.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { type ParsedSource, dialectOf } from "../parse.ts";
import { walkClass } from "./classes.ts";
import type { FileWalk } from "./context.ts";
import { listsExports } from "./declarations.ts";
import { walkExpression } from "./expressions.ts";
import { NO_RECEIVER } from "./functions.ts";
import { indexJsDocs } from "./jsdoc.ts";
import { bindLocal } from "./patterns.ts";
import { walkStatements } from "./statements.ts";
import { walkType } from "./types.ts";

export function extractFacts(
  text: string,
  path: string,
  { program, comments, errors }: ParsedSource,
): FileFacts {
  const facts = new FactsBuilder(text);
  for (const comment of comments) facts.comments.push(comment);
  for (const error of errors) facts.syntaxErrors.push(error);
  const dialect = dialectOf(path);
  const { body } = program;
  const isEsModule = body.some(({ type }) => type.startsWith("Import") || type.includes("Export"));
  const file: FileWalk = {
    text,
    facts,
    isTyped: dialect !== "jsx",
    expectations: new Map(),
    predicates: new Map(),
    narrowedNames: new Set(),
    isEsModule,
    globalScope: new Scope(),
    ownTypeNames: typeNamesIn(body),
    jsDocs: dialect === "jsx" ? indexJsDocs(text, comments) : new Map(),
    assignments: [],
    exportedNames: [],
    variableValues: new Map(),
    commonJsExports: new Map(),
    classMembers: new Map(),
    qualifiers: [],
    documentedNames: new Set(),
    lastSteps: [],
    namespaceScopes: new Map(),
    lastSignature: undefined,
    statements: walkStatements,
    expression: walkExpression,
    type: walkType,
    class: walkClass,
  };
  const scope = new Scope(file.globalScope);
  const isAmbient = dialect === "dts";
  walkStatements(body, {
    file,
    scope,
    functionScope: scope,
    parent: undefined,
    container: { scope, namespace: undefined, isAmbient, exportsAll: isAmbient && !listsExports(body) },
    receiver: NO_RECEIVER,
    routine: undefined,
    isAttempt: false,
    tested: new Set(),
    narrowing: undefined,
    typeVariables: [],
  });
  applyAssignments(file);
  for (const qualifier of file.qualifiers) skipPlainTypes(qualifier);
  for (const step of file.lastSteps) step();
  for (const values of file.commonJsExports.values()) if (values.length === 0) values.push(UNKNOWN);
  for (const name of file.exportedNames) flagExported(name);
  // The top-level names of a script are global.
  if (!isEsModule && !facts.module.value && file.commonJsExports.size === 0) facts.module.traits = ["script"];
  return withSuppressions(facts.build(), file);
}

/** Points a qualifier past any interface, alias or type parameter that would shadow its namespace. */
function skipPlainTypes(qualifier: NameDraft): void {
  const nearest = bindingsOf(qualifier);
  const isMerged =
    nearest.every(({ term }) => term.op === "declared") && nearest.some(({ space }) => space === "any");
  if (isMerged || nearest.every(({ space }) => space !== "type")) return;
  const namespaces = new Scope();
  for (
    let scope: Scope | undefined = qualifier.scope;
    scope && !namespaces.own(qualifier.name);
    scope = scope.parent
  ) {
    for (const binding of scope.own(qualifier.name) ?? [])
      if ((binding.space ?? "any") === "any") namespaces.bind(qualifier.name, binding);
  }
  Object.assign(qualifier, { scope: namespaces });
}

/** The author expects a fault on the line below `@ts-expect-error` or `@ts-ignore`, and anywhere under `@ts-nocheck`. */
function withSuppressions(facts: FileFacts, { text, isTyped }: FileWalk): FileFacts {
  if (!text.includes("@ts-")) return facts;
  const says = ({ start }: Span, what: RegExp): boolean => what.test(text.slice(start, start + 24));
  const isOff = isTyped && facts.comments.some((comment) => says(comment, /^\/\/\W*@ts-nocheck/));
  const references = facts.references.map((each) => (isOff ? { ...each, guarded: true } : each));
  const imports = [...facts.imports];
  for (const comment of facts.comments) {
    if (!says(comment, /^\W*@ts-(?:expect-error|ignore)/)) continue;
    // It speaks of the next line that is neither blank nor a comment.
    const gap = /(?:\s*\/\/.*)*\s*/y;
    gap.lastIndex = lineEndAt(text, comment.end);
    const end = lineEndAt(text, gap.test(text) ? gap.lastIndex : comment.end);
    let index = partitionPoint(references, ({ start }) => start < comment.end);
    for (let next = references[index]; next && next.start < end; next = references[++index])
      references[index] = { ...next, guarded: true };
    // A missing module is reported at its specifier, which stands on the import's last line.
    for (const [at, fact] of imports.entries())
      if (comment.end < fact.end && fact.end <= end) imports[at] = { ...fact, guarded: true };
  }
  return { ...facts, references, imports };
}

function typeNamesIn(body: readonly Statement[]): Set<string> {
  const names = new Set<string>();
  for (const statement of body) {
    const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (node?.type === "ImportDeclaration") {
      for (const { type, local } of node.specifiers)
        if (type !== "ImportNamespaceSpecifier") names.add(local.name);
    } else if (
      node?.type === "ClassDeclaration" ||
      node?.type === "TSInterfaceDeclaration" ||
      node?.type === "TSTypeAliasDeclaration"
    ) {
      if (node.id) names.add(node.id.name);
    }
  }
  return names;
}

/** A variable without a stated type holds whatever is assigned to it. Its declaration may come later, so this runs last. */
function applyAssignments({ assignments, variableValues }: FileWalk): void {
  for (const { name, value } of assignments) {
    for (let scope: Scope | undefined = name.scope; scope; scope = scope.parent) {
      const binding = scope.own(name.name)?.find(({ space }) => space !== "type");
      if (!binding) continue;
      if (!binding.isLocal) {
        if (binding.term.op === "declared") variableValues.get(binding.term.symbol)?.push(value);
      } else if (!binding.isAnnotated) bindLocal(scope, name.name, value, false);
      // A narrowed variable is declared further out.
      if (binding.visibleFrom === undefined) break;
    }
  }
}

function flagExported(name: NameDraft): void {
  for (const { term } of bindingsOf(name))
    if (term.op === "declared") term.symbol.flags |= SymbolFlag.exported;
}
