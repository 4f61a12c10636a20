// Every call and use of a member in a checkout, as the TypeScript checker resolves its name.
import { join, relative } from "node:path";
import { loadTypeScript } from "../support/typescript.ts";
import type { OracleUse } from "./oracle.ts";

export function typescriptUses(root: string, paths: string[]): OracleUse[] {
  const ts = loadTypeScript();
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config ?? {}, ts.sys, root);
  const program = ts.createProgram(
    paths.map((path) => join(root, path)),
    {
      strict: true,
      ...options,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      jsx: ts.JsxEmit.Preserve,
      allowJs: true,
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

  /** The member that a key stands for in the type that its literal, pattern or element must have. */
  function keyedMember(name) {
    const { parent } = name;
    let type;
    if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent)) {
      if ((parent.propertyName ?? parent.name) === name && !parent.dotDotDotToken)
        type = checker.getTypeAtLocation(parent.parent);
    } else if (
      parent.name === name &&
      (ts.isObjectLiteralExpression(parent.parent) || ts.isJsxAttribute(parent))
    )
      type = checker.getContextualType(parent.parent);
    const members = (type?.isUnion() ? type.types : type ? [type] : []).map((each) =>
      each.getProperty(name.text),
    );
    const declarations = members.flatMap((member) => member?.declarations ?? []);
    return declarations.length > 0 && !declarations.includes(parent)
      ? { flags: 0, name: name.text, declarations }
      : undefined;
  }

  function memberKind(declaration): OracleUse["member"] {
    if (ts.isMethodDeclaration(declaration) || ts.isMethodSignature(declaration)) return "method";
    const isMember = [
      ts.isClassElement,
      ts.isTypeElement,
      ts.isObjectLiteralElement,
      ts.isEnumMember,
      ts.isParameter,
      ts.isBinaryExpression,
    ];
    return isMember.some((test) => test(declaration)) ? "field" : undefined;
  }

  function judge(name, key): Pick<OracleUse, "verdict" | "targets" | "member"> {
    let symbol = key ?? checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    if (declarations.length === 0) return { verdict: "unknown", targets: [] };
    const own = declarations.filter((declaration) => projectPaths.has(pathOf(declaration)));
    if (own.length === 0) return { verdict: "external", targets: [] };
    const isBareName = !ts.isPropertyAccessExpression(name.parent) || name.parent.name !== name;
    if (
      isBareName &&
      !key &&
      own.some((declaration) => isLocal(declaration) || ts.isParameter(declaration))
    ) {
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
    return { verdict: "project", member: memberKind(own[0]), targets };
  }

  const uses: OracleUse[] = [];
  for (const path of paths) {
    const called = new Set();
    const visit = (node): void => {
      called.add(calledName(node));
      if (ts.isMemberName(node)) {
        const [isCall, key] = [called.has(node), keyedMember(node)];
        if (isCall || key || (ts.isPropertyAccessExpression(node.parent) && node.parent.name === node))
          uses.push({
            path,
            start: node.getStart(),
            line: lineOf(node),
            name: node.text,
            isCall,
            ...judge(node, key),
          });
      }
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(join(root, path)));
  }
  return uses;
}
