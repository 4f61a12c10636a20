import type { NamingRules, Word } from "../../model/naming.ts";
import { ancestorOf, loadWords, validNames } from "../../syntax/editing/words.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { KEYWORDS } from "./spelling.ts";

const MAKES_MEMBERS =
  /__dict__|\b(?:vars|globals|locals|type|patch|\w*(?:Mock|Namespace|Fake|Stub|Bunch|attr)\w*)\b/;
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
    dataTypes: /^(?:str|bytes|bytearray|int|float|bool|list|dict|set|frozenset|tuple)$/,
    mapsMembers: /__dict__|__slots__|__[gs]etattr|\b(?:vars|[gs]etattr)\(|^@/,
    stubEnding: /\.pyi$/,
    docLink: /:(?:meth|func|class|attr|obj|exc|data):`[~!]?(?:[\w.]*?(\w+)?\.)?$/,
    docList: /\bSee [Aa]lso:?[ \t]*\r?\n(?:[ \t]*\S.*\r?\n)*[ \t]*(?:[\w.]+, *)*(?:[\w.]*?(\w+)\.)?$/,
    docParameter: /:(?:param|type|arg)\s+(?:\S+\s+)?\*{0,2}$|^\s*\*{0,2}$/,
    codeInComment: /# type:|>>> /,
    examples: { fence: /^py(?:thon3?|con)?\b/, prompt: /^\s*(?:(>>>)|\.\.\.)(?: |$)/ },
    hiddenUse: ({ name }) => (SPECIAL_NAME.test(name) ? "Python itself calls it by this name" : undefined),
    sideEffect({ name: old, parent }, name) {
      if (SPECIAL_NAME.test(name)) return `Python itself gives ${name} a meaning, and may now call it`;
      return parent >= 0 && name.startsWith("__") && !old.startsWith("__")
        ? `Python hides ${name} from all code outside its class`
        : undefined;
    },
  };
}

/** The strings in `d["a"]`, `d.get("a")` and `{"a": 1}`. */
function isKey(string: SyntaxNode, text: string): boolean {
  const { parent, fieldName } = string;
  if (parent?.type === "argument_list")
    return /\.(?:get|pop|setdefault)\($/.test(text.slice(parent.parent?.start, string.start));
  return fieldName === "subscript" || fieldName === "key";
}

function special(leaf: SyntaxNode, text: string): Word | undefined {
  const { parent } = leaf;
  const isKeyword = parent?.type === "keyword_argument" && leaf.fieldName === "name";
  if (parent && (isKeyword || (parent.type === "string" && isKey(parent, text)))) {
    const statement = ancestorOf(leaf, /_statement$|^decorator$/) ?? leaf;
    const isData = !MAKES_MEMBERS.test(text.slice(statement.start, leaf.end));
    return isKeyword
      ? { role: "keyword", span: parent.parent ?? parent, isData }
      : { role: "string", span: parent, isData };
  }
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
