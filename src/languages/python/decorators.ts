import { wordSet } from "../../base/text.ts";
import { SymbolFlag } from "../../model/facts.ts";
import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Frame } from "./frame.ts";
import { lastWordOf } from "./names.ts";

export interface Decorators {
  readonly terms: Draft[] | undefined;
  /** The last word of each, such as `cache` for `@functools.cache`. */
  readonly words: readonly string[];
  readonly flags: number;
}

const NONE: Decorators = { terms: undefined, words: [], flags: 0 };

// These leave a function's parameters, or a class's members, as they are written.
const HARMLESS =
  wordSet(`final override deprecated type_check_only runtime_checkable no_type_check disjoint_base unique set_module doc
  Appender Substitution lru_cache contextmanager asynccontextmanager`);

/** Records the references in the decorators of a `decorated_definition`, and reads their meaning. */
export function evaluateDecorators(statement: SyntaxNode, frame: Frame): Decorators {
  if (statement.type !== "decorated_definition") return NONE;
  const terms: Draft[] = [];
  const words: string[] = [];
  let flags = 0;
  for (const decorator of statement.children) {
    const expression = decorator.type === "decorator" ? decorator.firstNamedChild : undefined;
    if (!expression) continue;
    const word = lastWordOf(expression.type === "call" ? expression.field("function") : expression, frame);
    words.push(word);
    if (expression.type === "attribute" && ["setter", "getter", "deleter"].includes(word)) {
      // This is a member of the property itself, not of the value that reading it gives.
      frame.evaluate(expression.field("object"));
      flags |= word === "getter" ? SymbolFlag.getter : SymbolFlag.setter;
    } else {
      frame.file.keepsLiterals = true;
      terms.push(frame.evaluate(expression, { kind: "call" }));
      frame.file.keepsLiterals = false;
      flags |= flagsOf(word);
    }
  }
  return { terms: terms.length > 0 ? terms : undefined, words, flags };
}

function flagsOf(word: string): number {
  if (word === "staticmethod" || word === "classmethod") return SymbolFlag.static;
  if (word === "overload" || word === "abstractmethod") return SymbolFlag.declaration;
  if (/property$|^(?:reify|lazy_?attribute|declared_attr|DynamicClassAttribute)$/i.test(word)) {
    return SymbolFlag.getter;
  }
  return HARMLESS.has(word) ? 0 : SymbolFlag.wrapped;
}
