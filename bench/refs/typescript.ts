// Every call in a TypeScript or JavaScript corpus, as the TypeScript checker resolves its name.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { cached } from "../support/corpora.ts";
import { loadTypeScript } from "../support/typescript.ts";
import type { CallOracle, OracleCall } from "./oracle.ts";

export const typescriptCalls: CallOracle = async (root) => {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path) && !/(^|\/)(node_modules|\.pleat)\//.test(path))
    .toSorted();
  const hash = createHash("sha256").update(readFileSync(new URL(import.meta.url)));
  for (const path of paths) hash.update(path).update(readFileSync(join(root, path)));
  const folder = cached(`typescript-calls-${hash.digest("hex").slice(0, 12)}`, (partial) =>
    writeFileSync(join(partial, "calls.json"), JSON.stringify(findCalls(root, paths))),
  );
  return JSON.parse(readFileSync(join(folder, "calls.json"), "utf8"));
};

function findCalls(root: string, paths: string[]): OracleCall[] {
  const ts = loadTypeScript();
  const program = ts.createProgram(
    paths.map((path) => join(root, path)),
    {
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      jsx: ts.JsxEmit.Preserve,
      allowJs: true,
      strict: true,
      types: [],
    },
  );
  const checker = program.getTypeChecker();
  const projectPaths = new Set(paths);
  const pathOf = (node) => relative(root, node.getSourceFile().fileName).replaceAll("\\", "/");
  const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

  function calledName(node) {
    let callee;
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) callee = node.expression;
    else if (ts.isTaggedTemplateExpression(node)) callee = node.tag;
    else if (ts.isJsxOpeningLikeElement(node) && !/^[a-z]\w*$/.test(node.tagName.getText()))
      callee = node.tagName;
    while (callee && (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)))
      callee = callee.expression;
    if (callee && ts.isPropertyAccessExpression(callee)) return callee.name;
    return callee && ts.isIdentifier(callee) ? callee : undefined;
  }

  /** A parameter, or a variable inside a function or block that does not itself define a function or class. */
  function isLocal(declaration): boolean {
    if (ts.isBindingElement(declaration)) return isLocal(declaration.parent.parent);
    if (ts.isParameter(declaration))
      return !ts.isParameterPropertyDeclaration(declaration, declaration.parent);
    if (ts.isFunctionExpression(declaration)) return true;
    if (!ts.isVariableDeclaration(declaration)) return false;
    const value = declaration.initializer;
    if (value && (ts.isFunctionLike(value) || ts.isClassExpression(value))) return false;
    const holder = declaration.parent.parent.parent;
    return (
      !ts.isVariableStatement(declaration.parent.parent) ||
      !(ts.isSourceFile(holder) || ts.isModuleBlock(holder))
    );
  }

  function judge(name): Pick<OracleCall, "verdict" | "targets"> {
    let symbol = checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    if (declarations.length === 0) return { verdict: "unknown", targets: [] };
    const own = declarations.filter((declaration) => projectPaths.has(pathOf(declaration)));
    if (own.length === 0) return { verdict: "external", targets: [] };
    const isBareName = !ts.isPropertyAccessExpression(name.parent) || name.parent.name !== name;
    if (isBareName && own.some((declaration) => isLocal(declaration) || ts.isParameter(declaration))) {
      return { verdict: "local", targets: [] };
    }
    const targets = own.map((declaration) => {
      const declared = ts.getNameOfDeclaration(declaration);
      return {
        path: pathOf(declaration),
        line: lineOf(declared ?? declaration),
        name: declared?.text ?? symbol.name,
      };
    });
    return { verdict: "project", targets };
  }

  const calls: OracleCall[] = [];
  for (const path of paths) {
    const visit = (node): void => {
      const name = calledName(node);
      if (name)
        calls.push({ path, start: name.getStart(), line: lineOf(name), name: name.text, ...judge(name) });
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(join(root, path)));
  }
  return calls;
}
