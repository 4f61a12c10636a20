import { wordSet } from "../../base/text.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import {
  BLOCK_DOC_LINK,
  CLASS_FRAMES,
  askedMembers,
  loadWords,
  validNames,
} from "../../syntax/editing/words.ts";

const KEYWORDS =
  wordSet(`_ abstract assert boolean break byte case catch char class const continue default do double else
  enum extends false final finally float for goto if implements import instanceof int interface long native new null
  package private protected public return short static strictfp super switch synchronized this throw throws transient
  true try void volatile while`);
const CALLED_BY_RUNTIME =
  wordSet(`main toString equals hashCode clone finalize serialVersionUID readObject writeObject
  readResolve writeReplace`);

const JDK =
  askedMembers(`Runnable: run; Callable: call; Comparable: compareTo; Comparator: compare; Iterable: iterator;
  Iterator: hasNext next; Enumeration: hasMoreElements nextElement; Closeable AutoCloseable: close; Flushable: flush;
  Appendable: append; CharSequence: length charAt subSequence; Entry: getKey getValue setValue; Supplier: get;
  Function BiFunction UnaryOperator BinaryOperator: apply; Consumer BiConsumer: accept; Predicate BiPredicate: test;
  Externalizable: readExternal writeExternal; Object Serializable Cloneable RandomAccess:;
  Throwable Exception RuntimeException Error IOException IllegalArgumentException IllegalStateException:`);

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
      special(leaf, text) {
        const { parent } = leaf;
        if (parent?.type === "method_reference" && parent.children[0] !== leaf) return { role: "member" };
        let path = parent;
        while (path?.type === "scoped_identifier") path = path.parent;
        const isPackage =
          path?.type === "import_declaration" && /^\p{Ll}\w*\./u.test(text.slice(leaf.start, leaf.end + 1));
        if (
          isPackage ||
          /^(?:package_declaration|(?:exports|opens|requires)_module_directive|module_declaration)$/.test(
            path?.type ?? "",
          )
        )
          return { role: "module" };
        return leaf.type === "type_identifier" ? { role: "unknown" } : undefined;
      },
    }),
    isValidName: validNames(/^[\p{L}_$][\p{L}\p{N}_$]*$/u, KEYWORDS),
    cannotMean: (symbol, role, isCall) =>
      isCall
        ? symbol.kind === "field" && !/\brecord\b/.test(parentOf(symbol)?.signature ?? "")
        : role === "module"
          ? !isTypeKind(symbol.kind)
          : symbol.kind === "method" && role === "name",
    isHiddenFrom: (symbol, { path }) => hasFlag(symbol, "private") && path !== symbol.file.path,
    isNominal: true,
    reflection:
      /@\w+\(|\b(?:get|set|find|invoke)\w*(?:Method|Field|Virtual|Static|Handle|Property)|Updater\(/,
    namesFileAfterType: true,
    docLink: BLOCK_DOC_LINK,
    docParameter: /@param\s+$/,
    examples: { fence: /^java\b/, frames: CLASS_FRAMES },
    dictatedBy(symbol, { text, overridesOwn, libraryBases }) {
      if (!mayOverride(symbol) || overridesOwn) return undefined;
      const isAccessor =
        /\brecord\b/.test(parentOf(symbol)?.signature ?? "") && symbol.file.named(symbol.name).length > 1;
      if (/@Override\b/.test(text.slice(symbol.start, symbol.nameStart)) && !isAccessor)
        return "it overrides a library's member";
      const base = isOnlyOne(symbol) && JDK.askerOf(symbol.name, libraryBases());
      return base ? `it implements a library's interface, ${base}` : undefined;
    },
    hiddenUse(symbol, { text, overridesOwn, libraryBases }) {
      if (CALLED_BY_RUNTIME.has(symbol.name)) return "Java itself uses it by this name";
      // A file that marks one override marks them all.
      if (!mayOverride(symbol) || overridesOwn || !hasFlag(symbol, "exported") || text.includes("@Override"))
        return undefined;
      const bases = libraryBases();
      const base = JDK.askerOf(symbol.name, bases) ?? bases.find((each) => !JDK.isKnown(each));
      return base && `it may override a member of ${base}`;
    },
    sideEffect: (symbol, name) =>
      CALLED_BY_RUNTIME.has(name) && !hasFlag(symbol, "constructor")
        ? `Java itself gives ${name} a meaning`
        : undefined,
  };
}

function mayOverride(symbol: IndexedSymbol): boolean {
  return symbol.kind === "method" && !hasFlag(symbol, "static") && !hasFlag(symbol, "private");
}

function isOnlyOne({ file, name, parent }: IndexedSymbol): boolean {
  return file.named(name).filter((each) => each.parent === parent && each.kind === "method").length === 1;
}
