import { directoryOf, fileNameOf, isWithin } from "../../../base/paths.ts";
import { type Span, contains, slice } from "../../../base/positions.ts";
import { hasFlag } from "../../../model/facts.ts";
import type { MoveRules, WrittenImport } from "../../../model/moving.ts";
import { sortRuns } from "../../../syntax/editing/import-order.ts";
import { directoryWith } from "../../../syntax/module-rules.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import type { Parse } from "../../../syntax/tree-sitter.ts";
import { parseManifest } from "../manifest.ts";
import { KEYWORDS, guessedPackageNames, isExportedName, isTestFile } from "../names.ts";
import { parseGo } from "../parse.ts";
import { groupedConstants } from "./constants.ts";
import { specsIn } from "./imports.ts";

const BUILD_LINE = /^\/\/go:build .*/m;
const PLATFORM_SUFFIX =
  /(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm))+(?=(?:_test)?\.go$)/;

export function movingRules(parse: Parse): MoveRules {
  const topLevel = (text: string, type: string): SyntaxNode[] =>
    parseGo(parse, text).topLevel.filter((node) => node.type === type);
  const importsIn = (text: string): WrittenImport[] =>
    topLevel(text, "import_declaration").flatMap((declaration) =>
      specsIn(text, [declaration]).map(({ node, start, end, module }): WrittenImport => {
        const [name, path] = [node.field("name"), node.field("path") ?? node];
        const alias = name && slice(text, name);
        return {
          start,
          end,
          statement: { start: declaration.start, end: declaration.end },
          specifier: module,
          specifierSpan: { start: path.start + 1, end: path.end - 1 },
          name: alias === "." ? "*" : undefined,
          local: alias === "." || alias === "_" ? undefined : (alias ?? guessedPackageNames(module)[0]),
          role: alias === "_" ? "mentions" : "binds",
          isAliased: alias !== undefined,
          isLeading: true,
          isKept: module === "C",
        };
      }),
    );
  return {
    importsIn,
    writeImport: ([{ specifier, local, name, isAliased }]) =>
      `import ${name === "*" ? ". " : isAliased ? `${local} ` : ""}"${specifier}"`,
    specifiers(scope, _, files) {
      const folder = scope.replace(/^go:/, "");
      const home = directoryWith("go.mod", `${folder}/_`, files);
      if (home === undefined) return [];
      const { modulePath = "" } = parseManifest(files.manifest(`${home && `${home}/`}go.mod`) ?? "");
      const inner = folder.slice(home.length).replace(/^\//, "");
      return [modulePath === "std" ? inner : `${modulePath}${inner && `/${inner}`}`];
    },
    cycles: "all",
    placeBound: /^\/\/go:(?:embed|generate)\b/gm,
    preamble: ({ text }, name) =>
      [...(BUILD_LINE.exec(text) ?? []), `package ${name}`].map((line) => line.trimEnd()).join("\n\n"),
    statementOf({ text }, symbol): Span | undefined {
      const group = topLevel(text, "const_declaration").find((node) => contains(node, symbol));
      const entries = group ? groupedConstants(parse, text).filter((entry) => contains(group, entry)) : [];
      const isCounted = entries.some(
        (each) => each.readsPosition || !each.expression || !contains(each, each.expression),
      );
      return isCounted && group ? { start: group.start, end: group.end } : undefined;
    },
    objection(code, from, to) {
      const builds = (path: string, text: string): string =>
        `${PLATFORM_SUFFIX.exec(path)?.[0]} ${BUILD_LINE.exec(text)?.[0].trim()}`;
      if (builds(from.path, from.text) !== builds(to.path, to.text ?? from.text))
        return "the two files are built under different constraints";
      if (isTestFile(from.path) !== isTestFile(to.path)) return "only one of the two is a test file";
      if (code === from.text) return undefined;
      if (/^import "C"/m.test(from.text) && /\bC\./.test(code))
        return "it uses C code from the head of its file";
      return /^\/\/go:embed/m.test(code) && !to.text?.includes('"embed"') && !/\bembed\./.test(code)
        ? 'it needs import _ "embed" there'
        : undefined;
    },
    mend(before, after) {
      const sole = /^import \(\s*((?:\S+ )?"[^"\n]*")\s*\)/m.exec(after);
      if (sole && !/^import \(/m.test(before))
        return [{ start: sole.index, end: sole.index + sole[0].length, text: `import ${sole[1]}` }];
      return sortRuns(before, after, (text) =>
        specsIn(text, topLevel(text, "import_declaration")).map((spec) => ({ ...spec, rank: 0 })),
      );
    },
    packages: {
      namesIn(text) {
        const name = topLevel(text, "package_clause")[0]?.firstNamedChild;
        const doc =
          name &&
          new RegExp(`(?<=^(?://|/\\*)?\\s*Package )${slice(text, name)}\\b`, "m").exec(
            text.slice(0, name.start),
          );
        return [
          ...(doc ? [{ start: doc.index, end: doc.index + doc[0].length }] : []),
          ...(name ? [name] : []),
        ];
      },
      nameAt(path, origin, neighbour) {
        const [, name = "", suffix = ""] = /^(.*?)(_test)?$/.exec(origin.name) ?? [];
        const isRenamed = fileNameOf(directoryOf(path)) !== fileNameOf(directoryOf(origin.path));
        const natural = guessedPackageNames(directoryOf(path))[0]?.toLowerCase() ?? "";
        const isUsable = /^\p{L}/u.test(natural) && !KEYWORDS.has(natural);
        const own =
          isRenamed &&
          isUsable &&
          !(origin.isWhole && name !== guessedPackageNames(directoryOf(origin.path))[0])
            ? natural
            : name;
        return (neighbour?.replace(/_test$/, "") ?? own) + suffix;
      },
      visibilityOf: (symbol) =>
        hasFlag(symbol, "exported") || isExportedName(symbol.name) ? "public" : "scope",
      isQualified: true,
      barrier(from, to) {
        if (to.name === "main") return "package main cannot be imported";
        const parent = /^(?:(.*)\/)?internal\//.exec(to.path);
        return parent && !isWithin(parent[1] ?? "", from) ? "it is internal to another folder" : undefined;
      },
    },
  };
}
