import type { NamingRules, Word } from "../../model/naming.ts";
import { ancestorOf, loadWords, validNames } from "../../syntax/editing/words.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { KEYWORDS } from "./spelling.ts";

const SPECIAL_NAME = /^__\w+__$/;

export async function loadNaming(): Promise<NamingRules> {
  return {
    wordsAt: await loadWords({
      grammar: "python",
      roles: {
        variable: "identifier",
        member: "attribute.attribute",
        keyword: "keyword_argument.name",
        string: "string_content",
        unknown: "global_statement.",
      },
      special,
    }),
    isValidName: validNames(/^[\p{ID_Start}_]\p{ID_Continue}*$/u, KEYWORDS),
    isStructural: true,
    stubEnding: /\.pyi$/,
    docLink: /:(?:meth|func|class|attr|obj|exc|data):`[~!]?(?:[\w.]*?(\w+)?\.)?$/,
    docParameter: /:(?:param|type|arg)\s+(?:\S+\s+)?\*{0,2}$|^\s*\*{0,2}$/,
    codeInComment: /# type:|>>> /,
    hiddenUse: ({ name }) => (SPECIAL_NAME.test(name) ? "Python itself calls it by this name" : undefined),
    sideEffect({ name: old, parent }, name) {
      if (SPECIAL_NAME.test(name)) return `Python itself gives ${name} a meaning, and may now call it`;
      return parent >= 0 && name.startsWith("__") && !old.startsWith("__")
        ? `Python hides ${name} from all code outside its class`
        : undefined;
    },
  };
}

function special(leaf: SyntaxNode): Word | undefined {
  const { parent } = leaf;
  if (parent?.type === "string" && parent.parent?.type === "expression_statement")
    return { role: "comment", span: parent };
  if (parent?.type === "aliased_import") return { role: "alias", span: parent.field("name") ?? leaf };
  if (parent?.type === "keyword_pattern" && parent.children[0] === leaf) return { role: "member" };
  if (parent?.type !== "dotted_name") return undefined;
  const isFirst = parent.children[0] === leaf;
  if (!ancestorOf(leaf, /^import_\w*statement$/)) return { role: isFirst ? "variable" : "member" };
  if (parent.parent?.type === "aliased_import")
    return { role: parent.parent.parent?.type === "import_statement" ? "module" : "member" };
  return { role: isFirst && parent.fieldName === "name" ? "variable" : "module" };
}
