// The definitions in TypeScript and JavaScript files, read from the TypeScript compiler's syntax tree.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadTypeScript } from "../support/typescript.ts";
import type { Definition, DefinitionOracle } from "./oracle.ts";

export const typescriptDefinitions: DefinitionOracle = async (root, paths) => {
  const ts = loadTypeScript();
  const definitions: Definition[] = [];
  const invalid: string[] = [];
  for (const path of paths) {
    const source = ts.createSourceFile(
      path,
      readFileSync(join(root, path), "utf8"),
      ts.ScriptTarget.Latest,
      true,
    );
    if (source.parseDiagnostics.length > 0) invalid.push(path);
    else definitions.push(...definitionsIn(ts, source, path));
  }
  return { definitions, invalid };
};

function definitionsIn(ts, source, path: string): Definition[] {
  const found: Definition[] = [];
  const isJavaScript = /jsx?$/.test(path);
  const lineAt = (offset: number): number => source.getLineAndCharacterOfPosition(offset).line + 1;
  /** The nodes that are definitions. */
  const defined = new Map<unknown, Definition>();
  const isTopLevel = (statement): boolean =>
    ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent);
  const isRoutine = (node): boolean => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));
  const bare = (node) => (node && ts.isParenthesizedExpression(node) ? bare(node.expression) : node);

  function add(node, name: string | undefined, range = node): void {
    if (!name) return;
    const kind = ts.SyntaxKind[node.kind];
    const definition = {
      path,
      name,
      kind,
      startLine: lineAt(range.getStart()),
      endLine: lineAt(range.end - 1),
    };
    defined.set(node, definition);
    found.push(definition);
  }

  function keyOf({ name }): string | undefined {
    if (!name || !ts.isComputedPropertyName(name))
      return name && (ts.isNumericLiteral(name) ? name.getText() : name.text);
    if (ts.isLiteralExpression(name.expression)) return name.expression.text;
    return /^[\w$.]+$/.test(name.expression.getText()) ? `[${name.expression.getText()}]` : undefined;
  }

  /** Overload signatures and their implementation are one definition. */
  function addOverloadable(node, name: string | undefined): void {
    const siblings = node.parent.members ?? node.parent.statements ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const earlier = previous?.kind === node.kind && !previous.body ? defined.get(previous) : undefined;
    if (!earlier || earlier.name !== name) return add(node, name);
    earlier.endLine = lineAt(node.end - 1);
    defined.set(node, earlier);
  }

  /** Whether a class, object literal or object type is the value or type of a definition. */
  function isOwned(node): boolean {
    if (defined.has(node)) return true;
    const { parent } = node;
    if (ts.isTypeLiteralNode(node) || ts.isTypeNode(node)) {
      const passesOn =
        ts.isUnionTypeNode(parent) ||
        ts.isIntersectionTypeNode(parent) ||
        ts.isParenthesizedTypeNode(parent) ||
        parent.typeName?.text === "Readonly";
      if (passesOn) return isOwned(parent);
      if (ts.isVariableDeclaration(parent)) return defined.has(parent) && !parent.initializer;
      return (
        (ts.isTypeAliasDeclaration(parent) ||
          ts.isPropertySignature(parent) ||
          ts.isPropertyDeclaration(parent)) &&
        parent.type === node &&
        defined.has(parent)
      );
    }
    const isWrapper =
      ts.isParenthesizedExpression(parent) ||
      ts.isAsExpression(parent) ||
      ts.isSatisfiesExpression(parent) ||
      (ts.isCallExpression(parent) && parent.expression.getText() === "Object.freeze");
    if (isWrapper) return isOwned(parent);
    if (ts.isPropertyDeclaration(parent)) return ts.isClassExpression(node) && defined.has(parent);
    const target = ts.isBinaryExpression(parent)
      ? parent.left
      : parent.expression?.getText() === "Object.assign"
        ? parent.arguments?.[0]
        : undefined;
    if (target && /^[\w$]+\.prototype$/.test(target.getText()) && ts.isExpressionStatement(parent.parent))
      return true;
    return (
      defined.has(parent) &&
      (parent.initializer ?? parent.right ?? parent.expression) === node &&
      !isAssignedField(parent)
    );
  }

  function isAssignedField(node): boolean {
    return (
      ts.isBinaryExpression(node) &&
      /^(\?\?|\|\||&&)?=$/.test(node.operatorToken.getText()) &&
      ts.isPropertyAccessExpression(node.left) &&
      node.left.expression.kind === ts.SyntaxKind.ThisKeyword
    );
  }

  function addAssignedFields(classNode): void {
    const keyFor = (member, name) =>
      `${ts.isClassStaticBlockDeclaration(member) || ts.isStatic(member)} ${name}`;
    const taken = new Set(classNode.members.map((member) => keyFor(member, keyOf(member))));
    const constructorFirst = classNode.members.toSorted(
      (a, b) => Number(ts.isConstructorDeclaration(b)) - Number(ts.isConstructorDeclaration(a)),
    );
    for (const member of constructorFirst) {
      const search = (node): void => {
        if (ts.isClassLike(node) || (ts.isFunctionLike(node) && !ts.isArrowFunction(node))) return;
        ts.forEachChild(node, search);
        if (!isAssignedField(node) || taken.has(keyFor(member, node.left.name.text))) return;
        taken.add(keyFor(member, node.left.name.text));
        add(node, node.left.name.text, ts.isExpressionStatement(node.parent) ? node.parent : node);
      };
      ts.forEachChild(member, search);
    }
  }

  function addVariable(node): void {
    const statement = node.parent.parent;
    if (!ts.isVariableStatement(statement)) return;
    if (/^(require|await import)\(\s*["'][^()]*\)(\.\w+)?$/.test(node.initializer?.getText() ?? "")) return;
    const range = node.parent.declarations.length === 1 ? statement : node;
    const value = bare(node.initializer);
    const isHoisted =
      !(node.parent.flags & ts.NodeFlags.BlockScoped) && !ts.findAncestor(node, ts.isFunctionLike);
    if (!isTopLevel(statement) && !isHoisted && !isRoutine(value) && !(value && ts.isClassExpression(value)))
      return;
    const addNames = (declaration): void => {
      if (ts.isIdentifier(declaration.name)) add(declaration, declaration.name.text, range);
      else for (const element of declaration.name.elements) if (element.name) addNames(element);
    };
    addNames(node);
  }

  function addAssigned(node): void {
    const target = node.left.getText();
    const value = bare(node.right);
    const name = node.left.name.text;
    if (/^(module\.exports|(module\.)?exports\.[\w$]+)$/.test(target)) {
      const isAlias = ts.isIdentifier(value) || ts.isVoidExpression(value) || isAssignedChain(value);
      if (target !== "module.exports") return isAlias ? undefined : add(node, name, node.parent);
      if (!isAlias && !/^require\([^()]*\)$/.test(value.getText()))
        add(
          node,
          ((isRoutine(value) || ts.isClassExpression(value)) && value.name?.text) || target,
          node.parent,
        );
    } else if (name === "prototype" || name === "constructor") return;
    else if (/^[\w$]+\.prototype\.[\w$]+$/.test(target)) {
      if (isRoutine(value) || isTopLevel(node.parent)) add(node, name, node.parent);
    } else if (ts.isIdentifier(node.left.expression) && !ts.findAncestor(node, ts.isFunctionLike)) {
      const owner = [...defined].find(([, definition]) => definition.name === node.left.expression.text)?.[0];
      const isFunction = owner && (ts.isFunctionDeclaration(owner) || isRoutine(bare(owner.initializer)));
      if (isFunction || (owner && isJavaScript && (ts.isClassLike(owner) || isRoutine(value))))
        add(node, name, node.parent);
    }
  }

  const isAssignedChain = (node): boolean =>
    ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;

  function visit(node): void {
    const { parent } = node;
    if (ts.isFunctionDeclaration(node)) addOverloadable(node, node.name?.text ?? "default");
    else if (ts.isClassDeclaration(node)) add(node, node.name?.text ?? "default");
    else if (ts.isClassExpression(node) && !isOwned(node)) add(node, node.name?.text);
    else if (
      ts.isInterfaceDeclaration(node) ||
      ts.isTypeAliasDeclaration(node) ||
      ts.isEnumDeclaration(node) ||
      ts.isModuleDeclaration(node) ||
      ts.isEnumMember(node)
    )
      add(node, keyOf(node));
    else if (ts.isVariableDeclaration(node)) addVariable(node);
    else if (ts.isExportAssignment(node) && !ts.isIdentifier(node.expression))
      add(node, node.isExportEquals ? "module.exports" : "default");
    else if (ts.isParameterPropertyDeclaration(node, parent) && isOwned(parent.parent))
      add(node, node.name.text);
    else if (
      (ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralElementLike(node)) &&
      isOwned(parent)
    ) {
      const name = ts.isConstructorDeclaration(node) ? "constructor" : keyOf(node);
      const isExportedName =
        defined.get(parent.parent)?.name === "module.exports" &&
        ts.isIdentifier(node.initializer ?? (ts.isShorthandPropertyAssignment(node) ? node.name : node));
      if (ts.isFunctionLike(node)) addOverloadable(node, name);
      else if (!isExportedName) add(node, name);
    } else if (parent && ts.isExpressionStatement(parent)) {
      if (isAssignedChain(node) && ts.isPropertyAccessExpression(node.left)) addAssigned(node);
      else if (
        ts.isCallExpression(node) &&
        /^(describe|it|test|suite)\b/.test(node.expression.getText()) &&
        node.arguments.some(isRoutine) &&
        (ts.isStringLiteralLike(node.arguments[0]) || ts.isTemplateExpression(node.arguments[0]))
      )
        add(node, node.arguments[0].text ?? node.arguments[0].getText().slice(1, -1), parent);
    }
    if (isJavaScript && ts.isClassLike(node) && isOwned(node)) addAssignedFields(node);
    ts.forEachChild(node, visit);
  }

  ts.forEachChild(source, visit);
  return found;
}
