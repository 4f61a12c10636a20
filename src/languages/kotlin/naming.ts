import { wordSet } from "../../base/text.ts";
import type { NamingRules } from "../../model/naming.ts";
import { ancestorOf, loadWords, validNames } from "../../syntax/editing/words.ts";

const KEYWORDS =
  wordSet(`as break class continue do else false for fun if in interface is null object package return
  super this throw true try typealias typeof val var when while it field`);

export async function loadNaming(): Promise<NamingRules> {
  return {
    wordsAt: await loadWords({
      grammar: "kotlin",
      roles: {
        name: "identifier",
        binding: "variable_declaration. parameter. class_parameter.",
        string: "string_content",
      },
      special(leaf, text, offset) {
        const { parent } = leaf;
        if (leaf.type === "string_content")
          return /(?<!\\)\$$/.test(text.slice(offset - 2, offset)) ? { role: "name" } : undefined;
        if (ancestorOf(leaf, /^package_header$/)) return { role: "module" };
        if (parent?.type === "import") return { role: "alias", span: leaf.sibling(-1)?.namedChildren.at(-1) };
        if (parent?.type === "qualified_identifier") return { role: leaf.sibling(1) ? "module" : "member" };
        if (parent?.type === "navigation_expression" && parent.firstNamedChild !== leaf)
          return { role: "member" };
        if (
          parent?.type === "value_argument" &&
          parent.children[1]?.type === "=" &&
          parent.children[0] === leaf
        ) {
          // That of a constructor may name a property.
          const callee = parent.parent?.parent?.firstNamedChild;
          const isPlain = callee && /(?:^|\.)(?!copy$)[a-z]\w*$/.test(text.slice(callee.start, callee.end));
          return isPlain ? { role: "keyword", span: parent.parent } : { role: "unknown" };
        }
        // `return@total` names the function that its lambda is passed to.
        return parent?.type === "user_type" || text[offset - 1] === "@" ? { role: "unknown" } : undefined;
      },
    }),
    isValidName: validNames(/^[\p{L}_][\p{L}\p{N}_]*$/u, KEYWORDS),
    docLink: /(?:\[|@see\s+|@throws\s+|@property\s+)(?:[\w.]*?(\w+)\.)?$/,
    docParameter: /@param\s+$|\[$/,
    examples: {
      fence: /^(?:kotlin|kts?)\b/,
      frames: [
        ["fun example() {\n", "\n}\n"],
        ["", "\n"],
      ],
    },
    hiddenUse(symbol, { text, overridesOwn }) {
      const head = text.slice(symbol.start, symbol.nameStart);
      if (symbol.name === "main" || /\b(?:operator|external)\b/.test(head))
        return "Kotlin itself uses it by this name";
      if (/\b(?:expect|actual)\b/.test(head)) return "each platform declares it under this name";
      return /\boverride\b/.test(head) && !overridesOwn ? "it overrides a library's member" : undefined;
    },
  };
}
