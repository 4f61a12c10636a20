import { fileNameOf } from "../base/paths.ts";
import { parentOf } from "../index/outline.ts";
import type { ProjectState } from "../libraries/project-state.ts";
import type { ImportFact } from "../model/facts.ts";
import type { ChangedFile } from "../read/changed-files.ts";
import type { Use } from "./callers.ts";
import { type Node, importOf, wholeAround } from "./reach.ts";
import type { Seeds } from "./selection.ts";
import type { Suite } from "./suite.ts";
import { type Comparison, ownText } from "./symbols.ts";

/** Where the search for tests starts. */
export function seedsOf(
  before: ProjectState,
  suite: Suite,
  change: Comparison & { files: readonly ChangedFile[]; uncompared: readonly string[]; uses: readonly Use[] },
): Seeds {
  const { view } = before;
  const { changes, topLevels, files, uncompared, uses } = change;
  const code: Node[] = changes.flatMap(({ fresh }) => fresh ?? []);
  const opaque: string[] = [];
  for (const { old, fresh } of changes) {
    // What it overrode, or the language's default, takes the place of a member that is gone.
    const type = !fresh && old ? (parentOf(old)?.qualifiedName ?? old.owner) : undefined;
    const outline = old && view.outline(old.file.path);
    if (type !== undefined)
      code.push(...(outline?.symbols.filter(({ qualifiedName }) => qualifiedName === type) ?? []));
    else if (!fresh && outline && old?.decorators?.length) code.push(outline.path);
  }
  for (const { path, user, isDangling, of } of uses) {
    if (view.files.get(path)?.status !== "parsed") opaque.push(path);
    else if (isDangling !== undefined || !of.fresh) code.push(wholeAround(user) ?? path);
  }
  for (const { path, change: kind } of files) {
    const outline = view.outline(path);
    const isFollowed = suite.covers(path) && !uncompared.includes(path);
    if (!isFollowed || suite.configuredBy(path).length > 0) opaque.push(path);
    if (outline && (kind === "added" || uncompared.includes(path))) code.push(path);
    else if (outline && topLevels.includes(path)) code.push(...topLevelSeeds(before, path));
    code.push(...(outline?.symbols.filter(({ isRestricted }) => isRestricted) ?? []));
    // An import for its effects names no symbol.
    if (kind === "deleted" && isFollowed) code.push(...importersOfLost(before, path));
  }
  return { code: [...new Set(code)], opaque: [...new Set(opaque)] };
}

/** New imports are mostly there for the symbols that changed with them. Anything else concerns the whole file. */
function topLevelSeeds(before: ProjectState, path: string): Node[] {
  const { view } = before;
  const [old, fresh] = [before.outline(path), view.outline(path)];
  if (!old || !fresh) return [path];
  const [was, is] = [before.text(path) ?? "", view.source(path).text];
  if (ownText(was, old, undefined, old.imports) !== ownText(is, fresh, undefined, fresh.imports))
    return [path];
  const spelled = ({ specifier, name, wildcard }: ImportFact): string => `${specifier} ${name} ${wildcard}`;
  const [had, has] = [new Set(old.imports.map(spelled)), new Set(fresh.imports.map(spelled))];
  const used = new Set(
    view.references(path).flatMap(({ term, kind }) => (kind === "import" ? [] : (importOf(term) ?? []))),
  );
  const usedBefore = new Set(
    before.references(path).flatMap(({ term, kind }) => (kind === "import" ? [] : (importOf(term) ?? []))),
  );
  const added = [...fresh.imports.entries()]
    .filter(([, fact]) => !had.has(spelled(fact)))
    .map(([index]) => index);
  const dropped = [...old.imports.entries()]
    .filter(([, fact]) => !has.has(spelled(fact)))
    .map(([index]) => index);
  // One that the file does not use itself is there for its effects, or for other files.
  if (added.some((index) => !used.has(index)) || dropped.some((index) => !usedBefore.has(index)))
    return [path];
  const lost = new Set(
    before
      .references(path)
      .flatMap(({ term, name }) => (term.op === "import" && dropped.includes(term.index) ? name : [])),
  );
  return view
    .references(path)
    .filter(
      ({ term, kind, name }) => kind !== "import" && (lost.has(name) || added.includes(importOf(term) ?? -1)),
    )
    .map(({ within }) => wholeAround(fresh.symbols[within]) ?? path);
}

function importersOfLost(before: ProjectState, path: string): string[] {
  const stem = fileNameOf(path).replace(/\..*/, "");
  return before.view
    .filesThatMayHold(stem)
    .filter((file) =>
      before.view.outline(file.path)?.imports.some(({ specifier }) => specifier.includes(stem)),
    )
    .map((file) => file.path);
}
