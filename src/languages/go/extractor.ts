import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import { buildTraits, standsAlone } from "./build-constraints.ts";
import { type Visit, bindSymbol, declareTypes, declareValues } from "./declarations.ts";
import { visitExpression } from "./expressions.ts";
import { declareFunction, visitFunction } from "./functions.ts";
import { declareImports } from "./imports.ts";
import { isTestFile } from "./names.ts";
import { type GoSyntax, parseGo } from "./parse.ts";
import { visitStatement } from "./statements.ts";
import { Walk } from "./walk.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar("go");
  return { extract: (text, path) => extract(parseGo(parse, text), text, path) };
}

function extract({ topLevel, comments, errors }: GoSyntax, text: string, path: string): FileFacts {
  const walk = new Walk(text, isTestFile(path), { expression: visitExpression, statement: visitStatement });
  const { facts } = walk;
  facts.addParsed({ comments, errors });

  const packageName = topLevel.find((node) => node.type === "package_clause")?.firstNamedChild;
  if (packageName) facts.module.packageName = walk.textOf(packageName);
  const leadingComments = comments.filter((comment) => comment.end <= (packageName?.start ?? 0));
  const traits = buildTraits(leadingComments.map((comment) => walk.textOf(comment)));
  if (traits.length > 0) facts.module.traits = traits;
  // `go run a.go b.go` may join it with files that nothing in it names.
  if (standsAlone(path, facts.module)) facts.module.isDynamic = true;

  visitTopLevel(walk, topLevel);
  return facts.build();
}

function visitTopLevel(walk: Walk, topLevel: readonly SyntaxNode[]): void {
  const ofType = (...types: string[]): SyntaxNode[] => topLevel.filter((node) => types.includes(node.type));
  // Bodies come last, as they look into the variables' anonymous structs.
  const visits = [
    ...ofType("type_declaration").flatMap((node) => declareTypes(walk, node)),
    ...ofType("const_declaration", "var_declaration").flatMap((node) => declareValues(walk, node, false)),
    ...ofType("function_declaration", "method_declaration").map((node): Visit => {
      const symbol = declareFunction(walk, node);
      // Nothing can refer to an `init` function.
      if (symbol && symbol.kind !== "method" && symbol.name !== "init") bindSymbol(walk, symbol);
      return () => visitFunction(walk, node, symbol);
    }),
  ];
  declareImports(walk, ofType("import_declaration"));
  for (const visit of visits) visit();
}
