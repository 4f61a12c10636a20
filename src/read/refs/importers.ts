import { getOrCreate } from "../../base/collections.ts";
import { extensionOf, fileNameOf } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { type FileOutline, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { ImportFact } from "../../model/facts.ts";
import type { ProjectFiles } from "../../model/language.ts";
import type { Answer, Ladder } from "../answer.ts";
import { lineText, mentionText } from "../line-text.ts";
import { listUnread, unreadMentions, unsearchedFiles } from "../unread.ts";
import type { RefEntry, RefsResult } from "./refs.ts";

/** What depends on a file. Where files share a package, that is what uses something of this one. */
export function importers(view: IndexView, path: string): Ladder<RefsResult> {
  const { scope } = view.requireFile(path);
  const outline = view.outline(path);
  const stem = fileNameOf(path).slice(0, fileNameOf(path).length - extensionOf(path).length);
  const entryAt = (user: string, start: number, kind: string, certain = true): RefEntry => {
    const line = view.source(user).lines.lineOf(start);
    return { name: user, path: user, line, certain, kind, text: lineText(view, user, line, start) };
  };
  const links = (outline?.symbols ?? [])
    .filter((symbol) => !isLocal(symbol))
    .flatMap((symbol) => view.linksTo(symbol));
  const firstUses = new Map(
    links
      .filter(({ isCertain }) => isCertain)
      .sort((a, b) => b.start - a.start)
      .map((link) => [link.path, link]),
  );
  const isAlone = scope !== null && view.files.inScope(scope).length === 1;
  const known = new Map<string, unknown>();
  const files: ProjectFiles = {
    ...view.host,
    remember: <T>(key: string, compute: () => T) => getOrCreate(known, key, compute) as T,
  };
  const naming = new Set(view.filesThatMayHold(stem));
  const entries = view.files.all.flatMap((file): RefEntry | [] => {
    const user = file.path;
    if (user === path || file.status !== "parsed") return [];
    const use = firstUses.get(user);
    if (scope !== null && !isAlone) return use ? entryAt(user, use.start, use.kind) : [];
    const importer = naming.has(file) || view.importsOf(user).includes(path) ? view.outline(user) : undefined;
    // A file that is no module, such as a stylesheet, is known only by its name in a specifier.
    const fact = importer?.imports.find((each) =>
      scope === null
        ? fileNameOf(each.specifier) === fileNameOf(path)
        : leadsTo(files, importer, each, scope),
    );
    if (fact) return entryAt(user, fact.start, "import", scope !== null);
    return use ? entryAt(user, use.start, use.kind) : [];
  });
  const mentions = unreadMentions(view, stem, outline?.language).filter((mention) => mention.path !== path);
  const all = [
    ...entries.toSorted((a, b) => Number(b.certain) - Number(a.certain)),
    ...mentions.map((mention) => ({
      name: mention.path,
      path: mention.path,
      line: mention.line,
      certain: false,
      kind: "mention",
      text: mentionText(view, mention),
    })),
  ];
  const certain = all.filter((entry) => entry.certain).length;
  const unsearched = unsearchedFiles(view, outline?.language);
  const caveats =
    unsearched.length > 0
      ? [`Imports may be hidden in code that was not searched: ${listUnread(unsearched)}.`]
      : [];
  const none = { callers: 0, callees: 0, subtypes: 0, supertypes: 0, tests: 0, impact: 0 };
  return {
    steps: all.length,
    at(count): Answer<RefsResult> {
      const [references, possible] = [all.slice(0, Math.min(count, certain)), all.slice(certain, count)];
      const notes =
        count < all.length ? [...caveats, `${all.length - count} left out; raise the budget.`] : caveats;
      const rows = (list: readonly RefEntry[]): string[] =>
        list.map((each) => ` ${each.path}:${each.line} ${each.text}`);
      const lines = [
        certain > 0
          ? `${path} is used by ${plural(certain, "file")}:`
          : `${path}: no ${all.length + caveats.length > 0 ? "certain " : ""}importer found`,
        ...rows(references),
        ...(all.length > certain ? [`possible (${all.length - certain}):`, ...rows(possible)] : []),
      ];
      return {
        data: {
          target: { id: path, name: path, path, line: 1 },
          callers: [],
          references,
          possible,
          callees: [],
          subtypes: [],
          supertypes: [],
          tests: [],
          impact: [],
          totals: { ...none, references: certain, possible: all.length - certain },
          notes,
        },
        text: [...lines, ...notes].join("\n"),
        covers: all.slice(0, count).map((entry) => entry.path),
      };
    },
  };
}

/** As its module, or as a module that it takes from a package. */
function leadsTo(
  files: ProjectFiles,
  importer: FileOutline,
  { specifier, name }: ImportFact,
  wanted: string,
): boolean {
  const { modules } = importer.language;
  const resolution = modules.resolve(specifier, importer.path, files);
  if (resolution.found !== "project") return false;
  const scopes = [resolution.scope, name && modules.submodule?.(resolution.scope, name, files)];
  return scopes.some((scope) => `${importer.language.family}:${scope}` === wanted);
}
