// The names that a value offers, for suggestions and for counting a library's APIs.
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { holdsValue } from "../semantics/values.ts";
import type { Module, Value } from "../semantics/values.ts";
import { isTypeKind } from "../model/facts.ts";
import { ownScopeOf } from "../semantics/modules.ts";
import { termIn } from "../semantics/generics.ts";
import type { DeepResolver } from "../semantics/resolver.ts";

const MAX_STEPS = 400;

/** It may hold a few names that a lookup would not find, and lacks those that only running code makes. */
export function memberNames(resolver: DeepResolver, start: Value): Set<string> {
  const names = new Set<string>();
  const seenScopes = new Set<string>();
  const pending = [start];
  const addDeclared = (containers: readonly IndexedSymbol[]): void => {
    for (const { file, qualifiedName } of containers) {
      const members = resolver.modules.ask(file.scope, WHOLE_SCOPE).membersOf(qualifiedName);
      for (const name of members?.keys() ?? []) names.add(name);
    }
  };
  const addModule = (module: Module): void => {
    if (seenScopes.has(module.scope)) return;
    seenScopes.add(module.scope);
    const index = resolver.modules.ask(module.scope, WHOLE_SCOPE);
    for (const name of index.exportNames()) names.add(name);
    for (const { file, fact } of index.reexports) pending.push(resolver.modules.imported(file, fact));
    const whole = resolver.modules.wholeValue(module);
    if (whole) pending.push(whole);
    if (module !== start) return;
    const submodules = resolver.modules.isLibrary(module)
      ? resolver.around.libraries.submodules?.(ownScopeOf(module))
      : [];
    for (const name of submodules ?? []) names.add(name);
  };
  for (const [step, value] of pending.entries()) {
    if (step > MAX_STEPS) break;
    if (value.is === "module") addModule(value);
    else if (value.is === "object") for (const name of value.term.names) names.add(name);
    else if (value.is === "property") pending.push(value.held());
    else if (value.is === "mapped") {
      const keys = termIn(resolver, value, value.term.of);
      if (keys.is === "builtin" && keys.keyOf) pending.push(keys.keyOf);
    } else if (value.is === "union" || value.is === "intersection") pending.push(...value.items);
    else if (value.is === "symbols") {
      addDeclared(value.symbols);
      const types = value.symbols.filter(({ kind }) => isTypeKind(kind));
      const holders = value.symbols.filter(
        (each) => holdsValue(each) || (each.kind === "namespace" && each.holds),
      );
      pending.push(...holders.map((holder) => resolver.held(holder)));
      if (value.bindings && holders.length > 0) pending.push(resolver.read(value));
      if (types.length > 0 && holders.length === 0) pending.push({ is: "instance", types });
    } else if (value.is === "instance") {
      for (const { value: ancestor } of resolver.members.lineage(value)) {
        if (ancestor.is === "instance") addDeclared(ancestor.types);
        else pending.push(ancestor);
      }
    } else pending.push(...[resolver.members.declaredTypeOf(value) ?? []].flat());
  }
  return names;
}
