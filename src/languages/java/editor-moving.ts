import { directoryOf } from "../../base/paths.ts";
import { type Span, slice } from "../../base/positions.ts";
import { hasFlag } from "../../model/facts.ts";
import type { MoveRules, WrittenImport } from "../../model/moving.ts";
import { type Ranked, sortRuns } from "../../syntax/editing/import-order.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";
import { parseJava } from "./parse.ts";

export function rankOfImport(statement: string): Ranked {
  const module = statement.replace(/^import\s+(?:static\s+)?|[\s;]/g, "");
  return { rank: /^import\s+static\b/.test(statement) ? 0 : 1, module };
}

export function movingRules(parse: Parse): MoveRules {
  const topLevel = (text: string, type: string): SyntaxNode[] =>
    parseJava(parse, text).root.children.filter((node) => node.type === type);
  const importsIn = (text: string): WrittenImport[] =>
    topLevel(text, "import_declaration").map(({ start, end }) => {
      const { module, rank } = rankOfImport(text.slice(start, end));
      const words = module.split(".");
      const capitalized = words.findIndex((word) => /^\p{Lu}/u.test(word));
      const typeAt = capitalized > 0 ? capitalized : words.length - (rank === 0 ? 2 : 1);
      const specifier = words.slice(0, typeAt).join(".");
      const at = text.indexOf(specifier, start + "import".length + (rank === 0 ? " static".length : 0));
      return {
        start,
        end,
        statement: { start, end },
        specifier,
        specifierSpan: at < 0 || at > end ? undefined : { start: at, end: at + specifier.length },
        name: words[typeAt],
        rest: ["", ...words.slice(typeAt + 1)].join(".") || undefined,
        local: words.at(-1) === "*" ? undefined : words.at(-1),
        role: "binds",
        form: rank === 0 ? "static " : "",
        isLeading: true,
      };
    });
  return {
    importsIn,
    writeImport: ([{ specifier, name, rest = "", form = "" }]) =>
      `import ${form}${specifier}.${name}${rest};`,
    // A file without a package cannot be imported.
    specifiers: (scope) => (scope.startsWith("/") ? [] : [scope]),
    dottedName: (scope) => (scope.startsWith("/") ? undefined : scope),
    namesInComment: (comment) =>
      [
        ...comment.matchAll(
          /(?:\{@(?:link|linkplain|value)|@see|@throws|@exception)\s+([\w.#]+(?:\([^)]*\))?)/g,
        ),
      ].flatMap(([, target]) => target?.match(/(?<![\w.#])\p{Lu}\w*/gu) ?? []),
    preamble: (_, name) => (name ? `package ${name};` : ""),
    statementOf({ text, facts }, symbol): Span | undefined {
      const sharers = facts.symbols.filter(
        (other) => other.parent === symbol.parent && other.start <= symbol.start,
      );
      if (!symbol.headerPrefix && text[symbol.end - 1] !== "," && !hasFlag(symbol, "sharesStatement"))
        return undefined;
      const start = sharers.findLast(({ headerPrefix }) => !headerPrefix)?.start ?? symbol.start;
      return { start, end: text.indexOf(";", symbol.end - 1) + 1 };
    },
    mend: (before, after) =>
      sortRuns(before, after, (text) =>
        topLevel(text, "import_declaration").map((node) => ({
          start: node.start,
          end: node.end,
          ...rankOfImport(slice(text, node)),
        })),
      ),
    packages: {
      namesIn: (text) =>
        topLevel(text, "package_declaration").flatMap((node) => node.namedChildren.slice(-1)),
      nameAt(path, origin, neighbour) {
        const [from, to] = [`/${directoryOf(origin.path)}/`, `/${directoryOf(path)}/`];
        const folders = `/${origin.name.replaceAll(".", "/")}/`.replace("//", "/");
        const root = from.endsWith(folders) ? from.slice(0, 1 - folders.length || undefined) : undefined;
        const inner =
          root !== undefined && to.startsWith(root)
            ? to.slice(root.length)
            : /\/src\/\w+\/java\/(.*)/.exec(to)?.[1];
        return neighbour ?? inner?.slice(0, -1).replaceAll("/", ".") ?? origin.name;
      },
      visibilityOf(symbol) {
        if (hasFlag(symbol, "private")) return "type";
        if (!hasFlag(symbol, "exported")) return "scope";
        return /^[^(=]*\bprotected\s/.test(symbol.signature) ? "subtypes" : "public";
      },
      widen({ text, facts }, { start, nameStart, parent }) {
        const keyword = /(?<![\w"])private\s+/.exec(text.slice(start, nameStart));
        // In an interface, a member without a modifier is public.
        if (!keyword || facts.symbols[parent]?.kind === "interface") return undefined;
        return { start: start + keyword.index, end: start + keyword.index + keyword[0].length, text: "" };
      },
      holder: (name) => `public final class ${name} {\n}`,
    },
  };
}
