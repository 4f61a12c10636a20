// A valid patch of each action for any symbol, so that a refusal or a broken file is Pleat's doing.
import { slice } from "../../src/base/positions.ts";
import type { Action, Patch } from "../../src/edit/patch.ts";
import { type IndexedSymbol, addressOf, parentOf } from "../../src/index/outline.ts";
import type { Field } from "../../src/model/editor.ts";
import { isRoutineKind } from "../../src/model/facts.ts";
import { indentAt } from "../../src/syntax/editing/text-edits.ts";

export const FRESH = "Zq9fresh";

const CODE = {
  python: {
    statement: `if ${FRESH}:\n    print("""a\n b""")`,
    definition: `def ${FRESH}(self):\n    return """a\n b"""`,
    imports: [`import ${FRESH}`, `from django.conf import ${FRESH}`, `from functools import ${FRESH}`],
    fields: {
      return_type: "list[int]",
      parameters: "self,\nb=(1, 2)",
      decorators: "@a\n@b(1)",
      modifiers: "async",
      bases: "A, B",
      value: "[\n    1,\n]",
    },
  },
  javascript: {
    statement: `if (${FRESH}) {\n  print(\`a\n b\`);\n}`,
    definition: `function ${FRESH}() {\n  return \`a\n b\`;\n}`,
    imports: [
      `import { ${FRESH} } from "./Function.js";`,
      `import * as ${FRESH} from "x";`,
      `import { ${FRESH} } from '../constants.js';`,
    ],
    fields: {
      return_type: "number[]",
      parameters: "a",
      decorators: "@a",
      modifiers: "",
      bases: "A",
      value: "[\n  1,\n]",
    },
  },
  go: {
    statement: `if ${FRESH} {\n    print(\`a\n b\`)\n}`,
    definition: `func ${FRESH}() {\n    print(\`a\n b\`)\n}`,
    imports: ['"fmt"', `import ${FRESH} "a.org/b"`],
    fields: {
      return_type: "[]int",
      parameters: "a, b int",
      decorators: "",
      modifiers: "",
      bases: "A",
      value: "int",
    },
  },
};

function codeFor({ file }: IndexedSymbol) {
  return CODE[file.language.family as keyof typeof CODE];
}

/** What can stand inside `parent`, or beside `sibling` at the top level. */
function memberOf(parent: IndexedSymbol | undefined, sibling: IndexedSymbol, text: string): string {
  const { family } = sibling.file.language;
  const { definition, statement } = codeFor(sibling);
  if (family === "python") return definition;
  if (parent && isRoutineKind(parent.kind)) return statement;
  if (family === "go") {
    if (parent) return parent.kind === "interface" ? `${FRESH}() int` : `${FRESH} int`;
    return /^(?:func|type|var|const)\b/.test(slice(text, sibling)) ? definition : `${FRESH} = x`;
  }
  if (!parent) return definition;
  if (parent.kind === "namespace") return `type ${FRESH} = 1;`;
  if (parent.kind === "class") return definition.replace("function ", "");
  return parent.kind === "enum" ? FRESH : `${FRESH}: 1`;
}

/** Undefined where the action makes no sense for the symbol. */
export function samplePatch(
  action: Action,
  field: Field,
  symbol: IndexedSymbol,
  text: string,
  pick: <T>(items: readonly T[]) => T,
): Patch | undefined {
  const code = codeFor(symbol);
  const { path } = symbol.file;
  const patch = (more: Partial<Patch>): Patch => ({ target_node: addressOf(symbol), action, ...more });
  const source = slice(text, symbol);
  const isNamed =
    symbol.kind !== "test" && /^\w+$/.test(symbol.name) && !["default", "constructor"].includes(symbol.name);
  const name = symbol.nameStart - symbol.start;
  const renamed = source.slice(0, name) + FRESH + source.slice(name + symbol.name.length);
  switch (action) {
    case "REPLACE_TEXT":
      return isNamed ? patch({ old: source, new: renamed }) : undefined;
    case "REPLACE_NODE":
      return isNamed
        ? patch({ value: pick([renamed, `${indentAt(text, symbol.start)}${renamed}\n`]) })
        : undefined;
    case "REPLACE_BODY":
      return isRoutineKind(symbol.kind) && symbol.body ? patch({ value: code.statement }) : undefined;
    case "INSERT_BEFORE":
    case "INSERT_AFTER": {
      const around = symbol.file.symbols.findLast(
        (other) => other.start < symbol.start && symbol.end <= other.end,
      );
      return patch({
        value: memberOf(around ?? (symbol.owner ? undefined : parentOf(symbol)), symbol, text),
      });
    }
    case "INSERT_INTO":
      return symbol.body && !["variable", "field", "constant", "type"].includes(symbol.kind)
        ? patch({ value: memberOf(symbol, symbol, text) })
        : undefined;
    case "UPDATE_FIELD": {
      const value = { ...code.fields, name: FRESH, docstring: 'Says "so".\n\nAnd more.' }[field];
      const applies = {
        name: isNamed,
        docstring:
          symbol.file.language.family !== "python" || isRoutineKind(symbol.kind) || symbol.kind === "class",
        return_type: isRoutineKind(symbol.kind) && !path.endsWith(".js") && symbol.name !== "constructor",
        parameters: isRoutineKind(symbol.kind) && !/^(?:static )?get /.test(source),
        decorators: !path.endsWith(".go") && symbol.kind === "class",
        modifiers: !path.endsWith(".go") && isRoutineKind(symbol.kind) && isNamed,
        bases: ["class", "struct", "interface"].includes(symbol.kind),
        value: ["variable", "constant"].includes(symbol.kind),
      }[field];
      return applies ? patch({ field, value }) : undefined;
    }
    case "RENAME":
      return isNamed ? patch({ value: FRESH }) : undefined;
    case "ADD_IMPORT":
      return patch({ target_node: path, value: pick(code.imports) });
    case "CREATE_FILE":
      return patch({ target_node: path.replace(/(?=\.\w+$)/, FRESH), value: text });
    case "DELETE_FILE":
      return patch({ target_node: path });
    default:
      return patch({});
  }
}
