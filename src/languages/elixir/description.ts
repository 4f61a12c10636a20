import { anySymbol, partOf, preceding } from "../../syntax/walker/by-name.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { select, selectAll, type Selector } from "../../syntax/walker/selectors.ts";

// Everything is a call here, so a definition is known by the macro that it calls.
const HEAD = "arguments/0:call,identifier|arguments/0:binary_operator/left:call,identifier";
const BODY = "do_block|arguments/keywords/pair/value";
const LAST_ALIAS = /\w+$/;

const head =
  (path: string): Selector =>
  (node, text) => {
    const written = select(node, HEAD, text);
    return written && selectAll(written, path, text);
  };

const routine: Omit<Declaration, "kind"> = {
  name: head("target:identifier|.:identifier"),
  body: BODY,
  hasClauses: true,
  refine(walk, _, node) {
    for (const value of walk.pickAll(node, head("**:binary_operator/>\\\\")))
      walk.facts.addDefaultValue(value);
  },
};

export const description: Description = {
  grammar: "elixir",
  literals: "string charlist sigil",
  attributes: preceding(".:unary_operator/operand/target=doc,spec,impl,deprecated,tag"),
  modifiers: { private: "target=defp,defmacrop,defguardp" },
  symbols: {
    call: [
      {
        when: "target=defmodule,defprotocol,defimpl",
        kind: "namespace",
        name: partOf("arguments/0:alias", LAST_ALIAS),
        body: "do_block",
      },
      { when: "target=def,defp,defdelegate,defguard,defguardp", kind: "function", ...routine },
      { when: "target=defmacro,defmacrop", kind: "macro", ...routine },
      { when: ["target=test", "do_block"], kind: "test", name: "arguments/0:string", body: "do_block" },
    ],
  },
  calls: {
    call: { callee: "target" },
    // `a |> f` and `&f/1`. Any other bare name is a variable.
    binary_operator: [
      { when: ["operator~^\\|>$", "right:identifier"], callee: "right", arguments: "left" },
      { when: ["operator~^/$", "left:identifier", "right:integer", "../operator~^&$"], callee: "left" },
    ],
  },
  rules: {
    dot: anySymbol("right:identifier"),
    alias: anySymbol(partOf(".", LAST_ALIAS)),
    // Plugs, callbacks and `apply` name a function by an atom.
    atom: anySymbol(partOf(".", /\w+[?!]?$/)),
  },
};
