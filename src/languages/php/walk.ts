import type { Span } from "../../base/positions.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Use } from "../../syntax/walker/rule.ts";
import { anyOf, firstOf, globalName } from "../../syntax/walker/terms.ts";
import { Walk } from "../../syntax/walker/walk.ts";
import { GLOBAL } from "./index.ts";

/** PHP keeps these three kinds of name apart. */
export type NameKind = "class" | "function" | "const";

export interface ClassBody {
  readonly symbol: SymbolDraft;
  readonly methods: ReadonlySet<string>;
  readonly properties: Set<string>;
  /** The class that it extends. */
  readonly parent: Draft;
}

export function keyOf(kind: NameKind, name: string): string {
  return kind === "function" ? name : `${kind} ${name}`;
}

export class PhpWalk extends Walk {
  /** The current namespace, without a backslash at either end. */
  namespace = "";
  /** What `use` has imported: full names, by the key of the alias. */
  aliases = new Map<string, string>();
  classBody: ClassBody | undefined;
  /** What the file declares, by the key of the full name. */
  readonly #own = new Map<string, Draft[]>();

  export(kind: NameKind, symbol: SymbolDraft): void {
    const full = keyOf(kind, this.#inNamespace(symbol.name));
    this.#own.set(full, [...(this.#own.get(full) ?? []), declared(symbol)]);
    this.facts.addExport(this.facts.module.packageName ? keyOf(kind, symbol.name) : full, declared(symbol));
  }

  /** What a name means as it is written here. */
  named(kind: NameKind, written: string): Draft {
    const [head = "", ...rest] = written.split("\\");
    if (head === "") return this.declaration(kind, rest.join("\\"));
    if (head === "namespace") return this.declaration(kind, this.#inNamespace(rest.join("\\")));
    const imported = this.aliases.get(keyOf(rest.length > 0 ? "class" : kind, head));
    if (imported) return this.declaration(kind, [imported, ...rest].join("\\"));
    const here = this.#inNamespace(written);
    // Functions and constants fall back on the global namespace.
    return this.declaration(
      kind,
      ...(kind === "class" || rest.length > 0 || here === written ? [here] : [here, written]),
    );
  }

  /** The first of these full names that is declared. */
  declaration(kind: NameKind, ...names: string[]): Draft {
    const places = names.flatMap((full) => {
      const cut = full.lastIndexOf("\\");
      const everywhere = member(this.module(GLOBAL), keyOf(kind, full));
      return cut < 0
        ? [everywhere]
        : [member(this.module(full.slice(0, cut)), keyOf(kind, full.slice(cut + 1))), everywhere];
    });
    return this.later(() => {
      const own = this.#own.get(keyOf(kind, names[0] ?? ""));
      // No file exports the last key. It gives a library's declaration its name.
      return own ? anyOf(own) : firstOf([...places, globalName(`\\${names.at(-1)}`)]);
    });
  }

  /** A `name`, a `qualified_name` or a `relative_name`. The reference is at its last word. */
  usePath(kind: NameKind, node: SyntaxNode, use: Use): Draft {
    const written = this.textOf(node);
    if (kind === "class" && /^(?:self|static|parent)$/i.test(written)) return this.relativeClass(written);
    const term = this.named(kind, written);
    this.refer(lastWordOf(node), term, use);
    return term;
  }

  relativeClass(word: string): Draft {
    if (!this.classBody) return UNKNOWN;
    return word.toLowerCase() === "parent" ? this.classBody.parent : declared(this.classBody.symbol);
  }

  /** A variable stands for all that its function assigns to it. */
  assign(name: Span, term: Draft): void {
    this.bindLocal(name, term, 0);
  }

  #inNamespace(name: string): string {
    return this.namespace ? `${this.namespace}\\${name}` : name;
  }
}

export function lastWordOf(node: SyntaxNode): SyntaxNode {
  return node.children.at(-1) ?? node;
}

export function isPath(node: SyntaxNode | undefined): boolean {
  return node?.type === "name" || node?.type === "qualified_name" || node?.type === "relative_name";
}
