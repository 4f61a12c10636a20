import { directoryOf, isWithin } from "../../base/paths.ts";
import { slice } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import { hasFlag } from "../../model/facts.ts";
import type { NamingRules, Word } from "../../model/naming.ts";
import { parentOf } from "../../model/outline.ts";
import { ancestorOf, loadWords, validNames } from "../../syntax/editing/words.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";

const KEYWORDS =
  wordSet(`_ Self abstract as async await become box break const continue crate do dyn else enum extern
  false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct
  super trait true try type typeof unsafe unsized use virtual where while yield`);

export async function loadNaming(): Promise<NamingRules> {
  const parse = await loadGrammar("rust");
  return {
    wordsAt: await loadWords({
      grammar: "rust",
      roles: {
        name: "identifier",
        binding: `parameter.pattern let_declaration.pattern let_condition.pattern for_expression.pattern closure_parameters.
          tuple_pattern. tuple_struct_pattern. slice_pattern. mut_pattern. ref_pattern. reference_pattern. captured_pattern.
          field_pattern.pattern match_pattern.`,
        member: "field_identifier scoped_identifier.name use_as_clause.path",
        shorthand: "shorthand_field_identifier shorthand_field_initializer.",
        string: "string_content",
        label: "label. lifetime. metavariable primitive_type",
        unknown: "function_item.name function_signature_item.name scoped_identifier.path use_list.",
        macro: "macro_invocation.macro macro_definition.name",
        module: "mod_item.name",
      },
      special,
    }),
    isValidName: validNames(/^[\p{ID_Start}_]\p{ID_Continue}*$/u, KEYWORDS),
    longhand: (key, value) => `${key}: ${value}`,
    // In a pattern, `ref mut a` becomes `b: ref mut a`.
    respell(text, { start, old, name, role }) {
      const [modes] =
        (role === "key" && /\b(?:(?:box|ref|mut)\s+)+$/.exec(text.slice(Math.max(0, start - 40), start))) ||
        [];
      return modes === undefined
        ? undefined
        : {
            start: start - modes.length,
            end: start + old.length,
            text: `${name}: ${modes}${old}`,
            nameOffset: 0,
          };
    },
    cannotMean({ kind }, role, isCall) {
      if ((role === "macro") !== (kind === "macro")) return role === "macro";
      const isBare = role === "name" || role === "binding";
      return (
        (kind === "field" && (isCall || isBare)) || (kind === "method" && (isBare || role === "shorthand"))
      );
    },
    isHiddenFrom: (symbol, { path }) => hasFlag(symbol, "private") && !isInModuleOf(symbol.file.path, path),
    isNominal: true,
    reflection: /#\[/,
    docLink: /(?:\[`?|\]\(|\]:\s*)(?:\w+@)?(?:[\w:]*?(\w+)::)?$/,
    examples: {
      fence: /^(?:rust|rs|no_run|should_panic|ignore|compile_fail|edition\d+|test_harness)\b/,
      tested: /^\/[/*][/*!]/,
      hidden: /^\s*#(?: |$)/,
      frames: [["fn main() {\n", "\n}\n"]],
    },
    hiddenUse(symbol, { text }) {
      if (symbol.name === "main" && symbol.parent < 0) return "Rust itself calls it by this name";
      if (symbol.kind === "namespace" && !symbol.body) return "its file must get the new name too";
      const isLinked = /no_mangle|\bextern\b/.test(text.slice(symbol.start, symbol.nameStart));
      return isLinked ? "it is linked by this name" : undefined;
    },
    dictatedBy(symbol, { text, overridesOwn }) {
      let node: SyntaxNode | undefined = overridesOwn ? undefined : parse(text).root;
      let holder: SyntaxNode | undefined;
      for (
        ;
        node && node.start < symbol.start;
        node = node.children.find(({ end }) => end > symbol.nameStart)
      )
        holder = node.type === "declaration_list" ? holder : node;
      return holder?.type === "impl_item" && holder.field("trait")
        ? "it implements a library's trait"
        : undefined;
    },
    sideEffect(symbol, _, { text }) {
      const type = parentOf(symbol);
      const isDerived =
        type &&
        symbol.kind !== "method" &&
        /\b(?:Des|S)erialize\b/.test(text.slice(type.start, type.nameStart));
      return isDerived && !/\brename\s*[=(]/.test(text.slice(symbol.start, symbol.nameStart))
        ? `its serialized name changes too, unless it has #[serde(rename = "${symbol.name}")]`
        : undefined;
    },
  };
}

/** A module's children are in the folder of its name, or else beside it: any file may be a crate's root. */
function isInModuleOf(home: string, path: string): boolean {
  const isBranch = /(?:^|\/)src\/(?!bin\/)(?:.*\/)?(?!(?:mod|lib|main)\.rs$)\w+\.rs$/.test(home);
  return path === home || isWithin(isBranch ? home.slice(0, -".rs".length) : directoryOf(home), path);
}

function special(leaf: SyntaxNode, text: string, offset: number): Word | undefined {
  const { parent } = leaf;
  if (!parent) return undefined;
  if (leaf.fieldName === "alias")
    return { role: "alias", span: parent.field("path")?.field("name") ?? parent.field("path") ?? leaf };
  const isInMacro = ancestorOf(leaf, /^token_(?:tree|repetition)$/) !== undefined;
  if (
    ancestorOf(leaf, /^attribute$/) &&
    /\bfeature\s*=\s*"[\w-]*$/.test(text.slice(Math.max(0, offset - 80), offset))
  )
    return { role: "label" };
  if (!isInMacro) return undefined;
  if (leaf.type === "string_content") {
    // A format string takes variables: "{total}", "{total:>5}" and "{:width$}".
    const [before, after] = [
      text.slice(leaf.start, offset).replaceAll("{{", ""),
      text.slice(offset, leaf.end),
    ];
    const isTaken =
      (before.endsWith("{") && /^\w+[}:]/.test(after)) ||
      (/\{[^}]*:[^}]*$/.test(before) && /^\w+\$/.test(after));
    return isTaken && !ancestorOf(leaf, /^attribute$/) ? { role: "name" } : undefined;
  }
  if (leaf.type !== "identifier") return undefined;
  // A macro's arguments are only tokens.
  const at = parent.children.indexOf(leaf);
  const [before = "", after = ""] = [parent.children[at - 1], parent.children[at + 1]].map(
    (node) => node && slice(text, node),
  );
  if (before === "." || before === "::" || after === ":") return { role: "member" };
  if (after === "!") return { role: "macro" };
  // Between braces it may be a shorthand, and after `fn` it declares something.
  const isListed = parent.children[0]?.type === "{" && /^[{,]$/.test(before) && /^[,}]$/.test(after);
  if (after === "::" || before === "fn" || isListed) return { role: "unknown" };
  return { role: /^(?:let|mut|for|\|)$/.test(before) ? "binding" : "name" };
}
