// Search inside one installed package, which is not in the index.
import { PleatError } from "../../base/errors.ts";
import { ancestorsOf, directoryOf, fileNameOf, isWithin } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { SourceText } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { checkedFamilies, shownPath } from "../../libraries/api.ts";
import type { GuardedDisk } from "../../libraries/disk.ts";
import { type Environments, withEnvironments } from "../../libraries/environments.ts";
import type { Ladder } from "../answer.ts";
import { globTest, selected } from "../file-selection.ts";
import { bestOfEachFirst, hitsIn } from "./hits.ts";
import { patternOf, withinTimeLimit } from "./regex.ts";
import { type Findings, type SearchResult, fileLadder, hitLadder } from "./reply.ts";
import { MAX_MATCHES, type Match, scanText } from "./scan.ts";
import { type SearchRequest, pathsNamedBy } from "./search.ts";

const MAX_FILES = 10_000;
const MAX_CHARACTERS = 64 * 2 ** 20;
/** With no outline there are no symbols, so a body is the lines around a hit. */
const BODY_LINES = 12;
const PACKAGE_NAME = /^[@\w][\w@.:-]*(?:\/\w[\w.-]*)*$/;

export function searchDependency(
  view: IndexView,
  name: string,
  request: SearchRequest,
): Promise<Ladder<SearchResult>> {
  return withEnvironments(view, async (environments) => {
    const { disk } = environments.state;
    const homes = PACKAGE_NAME.test(name) ? await homesOf(environments, name) : [];
    const all = homes.flatMap((home) =>
      filesBelow(disk, home).map((file) => ({ file, path: file.slice(home.length + 1) || fileNameOf(file) })),
    );
    if (all.length === 0)
      throw new PleatError(
        "TARGET_NOT_FOUND",
        `No installed dependency is named ${name}. Install it, or give the name that code imports.`,
        { suggestions: [] },
      );
    const files = selected(all, request.within, globTest);
    const sources = new Map<string, SourceText>();
    let room = MAX_CHARACTERS;
    for (const { file } of files.slice(0, MAX_FILES)) {
      const text = room > 0 ? disk.text(file) : undefined;
      if (text === undefined) continue;
      room -= text.length;
      sources.set(shownPath(file, disk), new SourceText(shownPath(file, disk), text, []));
    }
    const [matches, pattern]: [Match[], RegExp] = [[], patternOf(request)];
    if (request.query !== "")
      withinTimeLimit(() => sources.forEach((source) => scanText(source, pattern, matches)));
    const source = (path: string): SourceText => sources.get(path) as SourceText;
    const unread = files.length - sources.size;
    const findings: Findings = {
      hits: bestOfEachFirst(hitsIn(matches, request.query, (path) => [source(path), undefined])),
      isByWords: false,
      isCapped: matches.length >= MAX_MATCHES,
      request,
      sources: { source, outline: () => undefined },
      named: pathsNamedBy(request, [...sources.keys()]),
      unread,
      suggestions: [],
      notes: unread > 0 ? [`${plural(unread, "file")} not searched: too large, too many or restricted.`] : [],
    };
    if (request.shows === "files") return fileLadder(findings);
    return hitLadder(findings, undefined, request.context || (request.shows === "bodies" ? BODY_LINES : 0));
  });
}

/** Its folders, or the file that is all of it. Its types may be a package apart from its code. */
async function homesOf(environments: Environments, name: string): Promise<string[]> {
  const { disk, files } = environments.state;
  for (const { language } of checkedFamilies(files)) {
    for (const {
      around: { libraries },
    } of await environments.resolversOf(language)) {
      const folder = libraries.folder ?? disk.root;
      const declared = libraries
        .dependencies()
        .find((each) => each.name.toLowerCase() === name.toLowerCase());
      const found = (declared?.specifiers ?? [name]).flatMap((specifier) => {
        const lookup = libraries.find(specifier, `${folder}/file`);
        const last = specifier.split(/[/.:]/).at(-1) ?? specifier;
        const isOwn = (path: string): boolean =>
          [fileNameOf(specifier), last].includes(fileNameOf(path).replace(/@.*/, ""));
        return ("files" in lookup ? lookup.files : []).map(
          (file) =>
            ancestorsOf(file).find(isOwn) ??
            (fileNameOf(file).startsWith(`${last}.`) ? file : directoryOf(file)),
        );
      });
      const installed = [folder, ...ancestorsOf(folder)]
        .map((each) => `${each}/node_modules/${name}`)
        .find((each) => disk.isDirectory(each));
      const homes = [
        ...new Set(
          [...(installed ? [installed] : []), ...found].flatMap((home) => disk.realPath(home) ?? []),
        ),
      ];
      if (homes.length > 0)
        return homes.filter((home) => !homes.some((other) => other !== home && isWithin(other, home)));
    }
  }
  return [];
}

/** Code and its docs, without the packages that it holds itself. Links are not followed. */
function filesBelow(disk: GuardedDisk, path: string): string[] {
  if (disk.isFile(path))
    return (languageOfPath(path) && !path.includes(".min.")) || /\.(?:md|rst)$/.test(path) ? [path] : [];
  return disk
    .list(path)
    .filter(
      (name) =>
        !/^(?:\.|node_modules$|__pycache__$)/.test(name) &&
        disk.realPath(`${path}/${name}`) === `${path}/${name}`,
    )
    .flatMap((name) => filesBelow(disk, `${path}/${name}`));
}
