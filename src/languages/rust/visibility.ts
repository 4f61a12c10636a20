// A glob takes only what the importer may see, while the resolver goes by names alone. So a file also
// exports a doubt about each of its names: nothing where that is public, and otherwise unknown.
import { hasFlag } from "../../model/facts.ts";
import { type Binding, type Draft, type SymbolDraft, member } from "../../syntax/drafts.ts";
import type { Region } from "../../syntax/walker/region.ts";
import { anyOf, firstOf, onlyIfUnknown } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { privateTrait } from "./modules.ts";

export const publicImports = new WeakSet<Binding>();

/** What each module that is written inside a file binds. */
export const inlineRegions = new WeakMap<SymbolDraft, Region>();

const doubtKey = (name: string): string => `private ${name}`;

function isPublic(binding: Binding): boolean {
  return binding.term.op === "declared"
    ? hasFlag(binding.term.symbol, "exported")
    : publicImports.has(binding);
}

/** An import from a library needs no doubt. Two steps into anything else lead to something unknown. */
function doubtAboutPrivate({ term }: Binding): Draft {
  return term.op === "declared" ? UNKNOWN : onlyIfUnknown(member(member(term, ""), ""));
}

export function exportVisibility({ facts, fileScope }: Walk): void {
  const traits: string[] = [];
  for (const [name, bindings] of fileScope.entries()) {
    const isPrivate = !bindings.some(isPublic);
    facts.addExport(doubtKey(name), isPrivate ? anyOf(bindings.map(doubtAboutPrivate)) : NOTHING);
    if (isPrivate) traits.push(privateTrait(name));
  }
  facts.module.traits = traits;
}

function memberInDoubtIfPrivate(module: Draft, name: string): Draft {
  return anyOf([member(module, name), onlyIfUnknown(member(module, doubtKey(name)))]);
}

/** An ancestor hides nothing of its own. A private name that one of its globs brought stays possible. */
export function memberOfAncestor(module: Draft, name: string): Draft {
  return firstOf([member(module, name), memberInDoubtIfPrivate(module, name)]);
}

/** Lets the names of the current region come from `use path::*`. */
export function searchGlob(walk: Walk, module: Draft, path: readonly string[], isAncestor: boolean): void {
  const isEnum = /^\p{Lu}/u.test(path.at(-1) ?? "");
  const { scope } = walk;
  scope.fallbacks.push((query) => {
    const { name } = query;
    // A glob is not searched for the name that its own path starts with.
    if (name === path[0]) return undefined;
    // An ancestor inside this file shows its imports too, which are not among its members.
    const region = isAncestor && module.op === "declared" ? inlineRegions.get(module.symbol) : undefined;
    if (region && region !== scope) return walk.lookUp(query, region).term;
    if (isAncestor) return memberOfAncestor(module, name);
    if (isEnum) return member(module, name);
    // A longer path may lead to an ancestor too, so a private name is possible where no other is found.
    return isHiddenInChild(scope, path, name) ? undefined : memberInDoubtIfPrivate(module, name);
  });
}

/** Whether the path is that of a module written in this very region, which keeps the name to itself. */
function isHiddenInChild(scope: Region, path: readonly string[], name: string): boolean {
  const [child = "", ...rest] = path[0] === "self" ? path.slice(1) : path;
  const bindings = (rest.length === 0 ? (scope.own(child) ?? []) : []).flatMap(
    ({ term }) => (term.op === "declared" && inlineRegions.get(term.symbol)?.own(name)) || [],
  );
  return bindings.length > 0 && !bindings.some(isPublic);
}
