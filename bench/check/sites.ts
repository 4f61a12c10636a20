// The places where faults can be seeded, as each language's own tools see them.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, run } from "../support/corpora.ts";
import { loadTypeScript } from "../support/typescript.ts";
import type { Project } from "./projects.ts";

export const KINDS = [
  "name",
  "import",
  "module member",
  "method",
  "field",
  "argument",
  "option key",
] as const;

/** Either `name` is to be respelt, or `text` replaces the line's columns up to `end`. */
export interface Site {
  kind: (typeof KINDS)[number];
  path: string;
  line: number;
  column: number;
  name: string;
  end?: number;
  text?: string;
  /** The import is to keep its old name, so that only this place breaks. */
  keeps?: boolean;
}

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export function sitesOf({ name, language }: Project, root: string): Site[] {
  const finders = createHash("sha256");
  for (const file of ["sites.ts", "sites.py", "sites.go"]) finders.update(readFileSync(beside(file)));
  const folder = cached(`check-sites-${name}-${finders.digest("hex").slice(0, 8)}`, (partial) => {
    const json =
      language === "python"
        ? run("python3", [beside("sites.py"), root])
        : language === "go"
          ? run("go", ["run", beside("sites.go"), root])
          : JSON.stringify(scriptSites(root));
    writeFileSync(join(partial, "sites.json"), json);
  });
  return JSON.parse(readFileSync(join(folder, "sites.json"), "utf8"));
}

function scriptSites(root: string): Site[] {
  const ts = loadTypeScript();
  const paths = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.[jt]sx?$/.test(path))
    .map((path) => join(root, "src", path));
  const options = { target: 99, module: 99, moduleResolution: 100, allowJs: true, strict: true, types: [] };
  const program = ts.createProgram(paths, options);
  const checker = program.getTypeChecker();
  const sites: Site[] = [];
  for (const file of paths.map((path) => program.getSourceFile(path))) {
    const add = (kind: Site["kind"], start: number, name: string, more = {}) => {
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      sites.push({
        kind,
        path: relative(root, file.fileName).replaceAll("\\", "/"),
        line: line + 1,
        column: character,
        name,
        ...more,
      });
    };
    const addArguments = (call) => {
      const signatures = checker.getTypeAtLocation(call.expression).getCallSignatures();
      const [first, last] = [call.arguments.pos - 1, call.end].map((at) =>
        file.getLineAndCharacterOfPosition(at),
      );
      if (signatures.length === 0 || first.line !== last.line || file.text[call.arguments.pos - 1] !== "(")
        return;
      const replace = (text: string) =>
        add("argument", call.arguments.pos - 1, "", { end: last.character, text });
      const most = Math.max(...signatures.map(({ parameters }) => parameters.length));
      if (!signatures.some((signature) => checker.hasEffectiveRestParameter(signature)))
        replace(`(${Array.from({ length: most + 1 }, () => "0").join(", ")})`);
      // Leaving arguments out is no fault in JavaScript.
      if (/\.tsx?$/.test(file.fileName) && signatures.every(({ minArgumentCount }) => minArgumentCount > 0))
        replace("()");
    };
    /** A key of a literal that is passed for a parameter whose type is no type parameter, and lists its keys. */
    const isOptionKey = ({ name, parent: literal }) => {
      const call = literal.parent;
      if (!/\.tsx?$/.test(file.fileName) || !ts.isCallOrNewExpression(call)) return false;
      const stated =
        checker.getResolvedSignature(call)?.declaration?.parameters?.[call.arguments.indexOf(literal)]?.type;
      const type = stated && checker.getNonNullableType(checker.getTypeFromTypeNode(stated));
      return (
        type &&
        !type.isTypeParameter() &&
        !type.getStringIndexType() &&
        type.getProperty(name.text) !== undefined
      );
    };
    const visit = (node) => {
      const { parent } = node;
      if (ts.isImportSpecifier(node)) {
        const name = node.propertyName ?? node.name;
        add("import", name.getStart(), name.text, { keeps: !node.propertyName });
      } else if (ts.isImportDeclaration(node)) {
        const stem = /\w+(?=(?:\.js)?["']$)/.exec(node.moduleSpecifier.getText());
        if (stem) add("import", node.moduleSpecifier.getStart() + stem.index, stem[0]);
      } else if (ts.isPropertyAccessExpression(node)) {
        const owner =
          ts.isIdentifier(node.expression) && checker.getSymbolAtLocation(node.expression)?.declarations?.[0];
        const isBuiltInModule = /^(?:Math|JSON|Object|Reflect|Number|console)$/.test(
          node.expression.getText(),
        );
        const isCalled = ts.isCallExpression(parent) && parent.expression === node;
        if (isBuiltInModule || (owner && ts.isNamespaceImport(owner)))
          add("module member", node.name.getStart(), node.name.text);
        else if (isCalled && checker.getSymbolAtLocation(node.name))
          add("method", node.name.getStart(), node.name.text);
        else if (
          checker
            .getSymbolAtLocation(node.name)
            ?.declarations?.some((each) => !ts.isIndexSignatureDeclaration(each))
        )
          add("field", node.name.getStart(), node.name.text);
      } else if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name)) {
        if (isOptionKey(node)) add("option key", node.name.getStart(), node.name.text);
      } else if (ts.isIdentifier(node) && parent.name !== node && ts.isExpressionNode(node))
        add("name", node.getStart(), node.text);
      else if (ts.isCallExpression(node)) addArguments(node);
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return sites;
}
