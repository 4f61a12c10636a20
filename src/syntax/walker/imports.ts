import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, spanOf } from "../drafts.ts";
import type { Import } from "./description.ts";
import { IMPORT, type Rule } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { unquoted } from "./symbols.ts";
import { firstOf } from "./terms.ts";

export function packaging({ name }: { name: Selector }): Rule {
  return (walk, node) => {
    const written = walk.pick(node, name);
    if (written) walk.facts.module.packageName = walk.textOf(written).replace(/\s/g, "");
    walk.visitAround(node, [written]);
  };
}

export function importing(parts: Import): Rule {
  return (walk, node) => {
    const [module, alias] = [walk.pick(node, parts.module), walk.pick(node, parts.alias)];
    if (!module) return walk.visitChildren(node);
    const fact = { ...spanOf(node), specifier: walk.textOf(unquoted(walk, module)) };
    const names = walk.pickAll(node, parts.names);
    // Where nothing says which file a module is, a name from it may be any of the project's.
    const orAny = (term: Draft): Draft =>
      (walk.language.description.unbound ?? "anySymbol") === "anySymbol" ? firstOf([term, UNKNOWN]) : term;
    for (const name of names) {
      const term = orAny(walk.facts.addImport({ ...fact, name: walk.textOf(name) }));
      walk.refer(name, term, IMPORT);
      walk.scope.bind(walk.textOf(name), { term });
    }
    const wildcard = walk.pick(node, parts.wildcard) && "use";
    const whole = names.length === 0 || alias ? walk.facts.addImport({ ...fact, wildcard }) : UNKNOWN;
    if (alias) walk.scope.bind(walk.textOf(alias), { term: orAny(whole) });
    return whole;
  };
}
