import { wordSet } from "../../base/text.ts";
import { hasFlag } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import { parentOf } from "../../model/outline.ts";
import { BLOCK_DOC_LINK, loadWords, validNames } from "../../syntax/editing/words.ts";

const KEYWORDS =
  wordSet(`_ abstract assert boolean break byte case catch char class const continue default do double else
  enum extends false final finally float for goto if implements import instanceof int interface long native new null
  package private protected public return short static strictfp super switch synchronized this throw throws transient
  true try void volatile while`);
const CALLED_BY_RUNTIME =
  wordSet(`main toString equals hashCode clone finalize serialVersionUID readObject writeObject
  readResolve writeReplace`);

export async function loadNaming(): Promise<NamingRules> {
  return {
    wordsAt: await loadWords({
      grammar: "java",
      roles: {
        name: "identifier",
        binding: `formal_parameter.name variable_declarator.name catch_formal_parameter.name enhanced_for_statement.name
          lambda_expression.parameters inferred_parameters. instanceof_expression.name resource.name type_pattern.
          record_pattern_component.`,
        member: "field_access.field method_invocation.name element_value_pair.key scoped_identifier.name",
        string: "string_fragment multiline_string_fragment",
        module: "scoped_identifier.scope",
        label: "labeled_statement. break_statement. continue_statement.",
        unknown: "method_declaration.name",
      },
      special(leaf) {
        const { parent } = leaf;
        if (parent?.type === "method_reference" && parent.children[0] !== leaf) return { role: "member" };
        let path = parent;
        while (path?.type === "scoped_identifier") path = path.parent;
        if (path?.type === "package_declaration") return { role: "module" };
        return leaf.type === "type_identifier" ? { role: "unknown" } : undefined;
      },
    }),
    isValidName: validNames(/^[\p{L}_$][\p{L}\p{N}_$]*$/u, KEYWORDS),
    cannotMean: (symbol, role, isCall) =>
      isCall
        ? symbol.kind === "field" && !/\brecord\b/.test(parentOf(symbol)?.signature ?? "")
        : symbol.kind === "method" && role === "name",
    reflection:
      /@\w+\(|\b(?:get|set|find|invoke)\w*(?:Method|Field|Virtual|Static|Handle|Property)|Updater\(/,
    namesFileAfterType: true,
    docLink: BLOCK_DOC_LINK,
    docParameter: /@param\s+$/,
    hiddenUse(symbol, { text, overridesOwn }) {
      if (CALLED_BY_RUNTIME.has(symbol.name)) return "Java itself uses it by this name";
      const isMarked = /@Override\b/.test(text.slice(symbol.start, symbol.nameStart));
      return isMarked && !overridesOwn ? "it overrides a library's member" : undefined;
    },
    sideEffect: (symbol, name) =>
      CALLED_BY_RUNTIME.has(name) && !hasFlag(symbol, "constructor")
        ? `Java itself gives ${name} a meaning`
        : undefined,
  };
}
