import { getOrCreate } from "../../base/collections.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, member } from "../drafts.ts";
import type { Meaning, Query, Region } from "./region.ts";
import { anyOf, firstOf, globalName } from "./terms.ts";
import type { Walk } from "./walk.ts";

export function lookUp(walk: Walk, query: Query, from: Region): Meaning {
  let seesLocals = true;
  for (let region = from; ; region = region.outer) {
    const found = bound(walk, query, region, seesLocals);
    if (found) return found;
    if (region.fallbacks.length > 0 || region.lastResorts.length > 0 || !region.outer) {
      const search = (): Meaning => searchFrom(walk, query, region, seesLocals);
      // Uses that share a term are stored and resolved once.
      const key = `${query.name} ${query.space} ${query.isCalled} ${seesLocals}`;
      return walk.isFinishing ? getOrCreate((region.meanings ??= new Map()), key, search) : search();
    }
    seesLocals &&= !region.hidesLocals;
  }
}

function bound(walk: Walk, query: Query, region: Region, seesLocals: boolean): Meaning | undefined {
  if (!region.own(query.name)) return undefined;
  const bindings = region.visible(query).filter((binding) => seesLocals || !binding.isLocal);
  if (bindings.length === 0) return undefined;
  const local = bindings.findLast((binding) => binding.isLocal);
  if (local && !walk.language.description.reassignsLocals) return { term: local.term, isLocal: true };
  // A base, or another part of the type, may hold more overloads.
  if (
    walk.language.description.sharesNames &&
    region.self &&
    region.fallbacks.length > 0 &&
    bindings.some(isMethod)
  )
    return { term: member(region.self, query.name), isLocal: false };
  return { term: anyOf(bindings.map((binding) => binding.term)), isLocal: local !== undefined };
}

/** Searches outwards from a region that does not bind the name itself. */
function searchFrom(walk: Walk, query: Query, from: Region, startsSeeingLocals: boolean): Meaning {
  const candidates: Draft[] = [];
  const lastResorts: Draft[] = [];
  let seesLocals = startsSeeingLocals;
  for (let region: Region | undefined = from; region; region = region.outer) {
    const found = bound(walk, query, region, seesLocals);
    if (found) return behind(candidates, found, query);
    for (const fallback of region.fallbacks) pushDefined(candidates, fallback(query));
    for (const fallback of region.lastResorts) pushDefined(lastResorts, fallback(query));
    seesLocals &&= !region.hidesLocals;
  }
  const unbound = unboundName(walk, query);
  return { term: firstOf([...candidates, unbound, ...lastResorts]), isLocal: false };
}

function unboundName(walk: Walk, { name, space }: Query): Draft {
  const { unbound } = walk.language.description;
  if (typeof unbound === "function") return unbound(walk, name, space);
  return unbound === "global" ? globalName(name) : UNKNOWN;
}

/** What a binding means from inside regions whose `candidates` would come first. */
function behind(candidates: readonly Draft[], found: Meaning, { isCalled }: Query): Meaning {
  if (candidates.length === 0) return found;
  if (found.isLocal) return isCalled === undefined ? found : { ...found, hiddenBy: firstOf(candidates) };
  return { term: firstOf([...candidates, found.term]), isLocal: false };
}

function isMethod({ term }: { readonly term: Draft }): boolean {
  return term.op === "declared" && term.symbol.kind === "method";
}

function pushDefined(terms: Draft[], term: Draft | undefined): void {
  if (term) terms.push(term);
}
