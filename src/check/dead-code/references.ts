import type { FileOutline, LocatedReference } from "../../index/outline.ts";
import { wildcardsOf } from "../../semantics/scope-index.ts";
import { type Value, alternativesOf } from "../../semantics/values.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import { CERTAIN, type LivenessRules, likely, possible } from "../../model/liveness.ts";
import type { Term } from "../../model/terms.ts";
import { supertypesOf } from "../../read/refs/hierarchy.ts";
import type { UseNode } from "./graph.ts";
import type { Units } from "./units.ts";

const UNRESOLVED = likely("its name is used where the meaning is not known");
const SAME_NAME = likely("another type's member of this name is used");
const SIDE_EFFECT = possible("computing its value may have an effect");
const MEMBER_ACCESS = /[!?]?\s*\.\s*[\p{L}_$#]/uy;

/** Adds what a file's references use. Its top-level code counts as run, since any file may be a script. */
export function addReferences(
  view: IndexView,
  units: Units,
  file: FileOutline,
  text: string,
  rules: LivenessRules | undefined,
): void {
  const references = view.references(file.path);
  const originOf = (within: number): UseNode =>
    file.symbols[within] ? units.of(file.symbols[within]) : units.root;

  const computed = new Set<number>();
  for (const { within, arguments: passed, kind } of references) {
    const holder = file.symbols[within];
    if (holder?.parent !== -1 || !/^(?:variable|constant)$/.test(holder.kind) || !(passed || kind === "call"))
      continue;
    // The value is computed, and what that uses is used, even if nothing reads it.
    units.root.add(units.of(holder), SIDE_EFFECT);
    computed.add(within);
  }
  const userOf = (within: number): UseNode => (computed.has(within) ? units.root : originOf(within));

  const linked = new Set<number>();
  for (const link of view.linksFrom(file.path)) {
    linked.add(link.start);
    const [user, target] = [userOf(link.within), view.targetOf(link)];
    if (!target) user.add(units.named(link.name, "any"), CERTAIN);
    if (!target || link.kind === "import") continue;
    const unit = units.of(target);
    for (const used of [unit, unit.needs]) user.add(used, CERTAIN);
    // A call through an interface or an object's type reaches whatever has the shape.
    if (unit.isMember) user.add(units.named(target.name, "member"), SAME_NAME);
    else if (target.parent >= 0) user.add(units.named(target.name, "member"), CERTAIN);
  }

  for (const reference of references) {
    const user = userOf(reference.within);
    const modules = modulesMeantBy(view, file, reference);
    if (modules.length === 0 && !linked.has(reference.start))
      user.add(units.named(reference.name, "any"), UNRESOLVED);
    MEMBER_ACCESS.lastIndex = reference.start + reference.name.length;
    if (reference.kind === "import" || MEMBER_ACCESS.test(text)) continue;
    // The module itself is handed on, so any of its exports may be used.
    for (const scope of modules) user.add(units.exportsOf(scope), CERTAIN);
  }

  if (!rules?.importsAreValues) return;
  const bound = new Set(references.map(({ term }) => importOf(term)));
  for (const [index, fact] of file.imports.entries()) {
    const isLoose =
      fact.name === undefined &&
      !fact.wildcard &&
      !bound.has(index) &&
      text.slice(fact.start, fact.end).includes("(");
    const module = isLoose ? view.resolver.modules.moduleOf(file, fact.specifier) : undefined;
    if (module?.is === "module") units.root.add(units.exportsOf(module.scope), CERTAIN);
  }
}

/** Joins a file's public exports, and their public members, to the junction of its scope. */
export function addExports(view: IndexView, units: Units, file: FileOutline, rules: LivenessRules): void {
  const junction = units.exportsOf(file.scope);
  const terms = file.exports.filter(({ name }) => rules.isPublicName(name, file)).map(({ term }) => term);
  const values: Value[] = [
    ...[...terms, ...(file.module.value ? [file.module.value] : [])].map((term) =>
      view.resolver.evaluate(term, file),
    ),
    ...wildcardsOf(file, "export").map(({ specifier }) => view.resolver.modules.moduleOf(file, specifier)),
  ];
  for (const value of values.flatMap(alternativesOf)) {
    if (value.is === "module") junction.add(units.exportsOf(value.scope), CERTAIN);
    for (const symbol of value.is === "symbols" ? value.symbols : []) {
      const unit = units.of(symbol);
      for (const used of [unit, unit.needs]) junction.add(used, CERTAIN);
      const types = symbol.bases?.length ? [symbol, ...supertypesOf(view, symbol)] : [symbol];
      for (const member of types.flatMap((type) => units.of(type).members))
        if (!hasFlag(member.symbol, "private") && !rules.isSealed(member.symbol))
          junction.add(member, CERTAIN);
    }
  }
}

function modulesMeantBy(view: IndexView, file: FileOutline, { term }: LocatedReference): string[] {
  if (importOf(term) === undefined) return [];
  return alternativesOf(view.resolver.evaluate(term, file)).flatMap((value) =>
    value.is === "module" ? value.scope : [],
  );
}

function importOf(term: Term): number | undefined {
  if (term.op === "import") return term.index;
  if ("items" in term) return term.items.map(importOf).find((index) => index !== undefined);
  return "of" in term ? importOf(term.of) : undefined;
}
