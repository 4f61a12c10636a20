import type { IndexView } from "../../index/view.ts";
import type { EditSource } from "../../model/editor.ts";
import type { MoveRules, WrittenImport } from "../../model/moving.ts";
import { Draft } from "../draft.ts";
import { withoutImports } from "../layout/removal.ts";
import { bindingUses, memberIn } from "./names.ts";

/**
 * Drops the imports that the draft's edits took the last use of, and mends what is left. `isTaken` tells
 * whether other files get a name through this one. Returns the names that went.
 */
export async function dropUnusedImports(draft: Draft, isTaken: (name: string) => boolean): Promise<string[]> {
  const { path, editor, original, indentUnit } = draft;
  const rules = editor.moving;
  if (!rules || draft.edits.length === 0) return [];
  const mend = (): void => draft.apply(rules.mend?.(original, draft.text, path) ?? []);
  const usedBefore = usedIn(rules, await new Draft(path, original, editor, indentUnit).source()).used;
  const dropped: string[] = [];
  // Mending may take away the use of another import, as with the condition of an emptied block.
  for (mend(); ; mend()) {
    const source = await draft.source();
    const { entries, used } = usedIn(rules, source);
    const gone = entries.filter(
      ({ role, isKept, local = "" }) =>
        role === "binds" && !isKept && usedBefore.has(local) && !used.has(local) && !isTaken(local),
    );
    if (gone.length === 0 || source.facts.syntaxErrors.length > 0) return dropped;
    dropped.push(...gone.flatMap(({ local }) => local ?? []));
    draft.apply(withoutImports(source.text, source.facts.comments, entries, new Set(gone)));
  }
}

function usedIn(rules: MoveRules, source: EditSource): { entries: WrittenImport[]; used: Set<string> } {
  const entries = rules.importsIn(source.text, source.path);
  return {
    entries,
    used: new Set(bindingUses(rules, source, entries).flatMap(({ entry }) => entry.local ?? [])),
  };
}

/** Whether another file takes a name from this one, which only imports it. */
export function isTakenFrom(view: IndexView, path: string, name: string): boolean {
  const outline = view.outline(path);
  if (!outline?.exports.some((each) => each.name === name) || outline.language.modules.scopeOf) return false;
  const isThis = (value: { is: string; scope?: string }): boolean =>
    value.is === "module" && value.scope === outline.scope;
  return view.filesThatMayHold(name).some((file) => {
    const other = file.path === path ? undefined : view.outline(file.path);
    if (other?.language.family !== outline.language.family) return false;
    const imports = other.imports.filter((fact) =>
      isThis(view.resolver.modules.moduleOf(other, fact.specifier)),
    );
    if (imports.some((fact) => fact.name === name)) return true;
    return view.references(file.path).some(({ term, name: used }) => {
      const member = used === name ? memberIn(term) : undefined;
      if (member) return isThis(view.resolver.evaluate(member.of, other));
      return used === name && term.op === "global" && imports.some((fact) => fact.wildcard);
    });
  });
}
