// MOVE: decide what goes where, rebind every name that is affected, then carry the code over and settle the imports.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { getOrCreate, groupBy, uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { childPath, extensionOf, fileNameOf, isWithin } from "../../base/paths.ts";
import { listed } from "../../base/text.ts";
import type { IndexView } from "../../index/view.ts";
import { LANGUAGES, languageOfPath } from "../../languages/registry.ts";
import type { TextEdit } from "../../model/editor.ts";
import { projectPath } from "../../read/paths.ts";
import { newPath } from "../aim.ts";
import { requireUnprotected } from "../guards/paths.ts";
import type { Job, Refactoring } from "../refactoring.ts";
import { type Carried, carryOut } from "./carry.ts";
import { concludeMove } from "./conclusion.ts";
import { requireNoHarmfulCycle } from "./cycles.ts";
import { strandedExamples } from "./examples.ts";
import { helpersOf } from "./helpers.ts";
import { refusal } from "./needs.ts";
import { piecesOf } from "./pieces.ts";
import { type Piece, type Plan, Relocation, stemOf } from "./relocation.ts";
import { stubOf, stubsLeft } from "./stubs.ts";

const MAX_NAMED = 5;
const MAX_HELPERS = 12;

/** The moves of one change set are planned as one, since they share importers and may need each other. */
export async function planMoves(jobs: readonly [Job, ...Job[]]): Promise<Refactoring> {
  const [{ view, open }] = jobs;
  const notes: string[] = [];
  const plan = await planOf(jobs, notes);
  const [done, unfollowed]: [Carried[], string[]] = [[], []];
  const families = new Set(
    [...plan.files.keys(), ...plan.pieces.map(({ file }) => file.path)].map((path) => familyOf(view, path)),
  );
  // A file that is no code, such as a stylesheet, may be imported by any language that imports such files.
  const present = new Set([...view.outlines()].map(({ language }) => language.family));
  const languages = uniqueBy(LANGUAGES, ({ family }) => family).filter(({ family }) => present.has(family));
  const movesAssets =
    families.has(undefined) ||
    LANGUAGES.some((each) => each.isNamedFromAnywhere && families.has(each.family));
  for (const language of languages.filter(({ family }) => movesAssets || families.has(family))) {
    const rules = (await language.loadEditor?.())?.moving;
    if (rules && (families.has(language.family) || rules.locate))
      done.push(await carryOut(new Relocation(plan, language.family, rules), open));
    else if (families.has(language.family) && !language.isNamedFromAnywhere) unfollowed.push(language.family);
  }
  const edits = new Map<string, readonly TextEdit[]>();
  const created = new Map<string, string>();
  for (const each of done) {
    for (const [path, more] of each.edits) edits.set(path, more);
    for (const [path, text] of each.created) created.set(path, text);
  }
  return {
    edits,
    created,
    moved: plan.files,
    async finish(changes) {
      const cycles = done.flatMap(({ move }) => requireNoHarmfulCycle(move, changes));
      const stranded = await Promise.all(done.map((each) => strandedExamples(each, changes)));
      return concludeMove(
        plan,
        { done, cycles, stranded: [...stranded.flat(), ...(await stubsLeft(plan))], unfollowed, notes },
        changes,
      );
    },
  };
}

function familyOf(view: IndexView, path: string): string | undefined {
  return view.outline(path)?.language.family;
}

async function planOf(jobs: readonly [Job, ...Job[]], notes: string[]): Promise<Plan> {
  const [{ view }] = jobs;
  const [files, folders] = [new Map<string, string>(), new Map<string, string>()];
  const pieces: Piece[] = [];
  for (const { patch, step, path, paths, cwd, open } of jobs) {
    const given = patch.value?.trim() ?? "";
    if (given === "")
      throw new PleatError("INVALID_INPUT", "The value of MOVE is empty. Give the path to move it to.");
    const wanted = projectPath(view, given, /^\.\.?[\\/]/.test(given) ? cwd : undefined);
    requireUnprotected(view.root, wanted);
    const [name, newName] = [fileNameOf(path), basename(given)];
    if (wanted === path && name !== newName && name.toLowerCase() === newName.toLowerCase())
      throw refusal(
        `${name} and ${newName} are one name on this disk. MOVE it to a third name, run git add -A, and MOVE it again.`,
      );
    const isFolder = /[\\/]$/.test(given) || view.files.hasDirectory(wanted);
    if (step?.excerpt.target.is === "lines")
      throw new PleatError("INVALID_INPUT", "MOVE takes a symbol, a file or a folder, and not lines.");
    if (!step) {
      if (isWithin(path === "." ? "" : path, wanted))
        throw refusal(`${wanted} is inside ${path}, or is that folder.`);
      folders.set(path, wanted);
      for (const each of paths) files.set(each, childPath(wanted, each.slice(path.length + 1)));
      const staying = ignoredIn(view, path);
      if (staying.length > 0)
        notes.push(`Ignored, and left where they are: ${listed(staying, MAX_NAMED, ", ")}.`);
      continue;
    }
    const to = isFolder ? childPath(wanted, fileNameOf(path)) : wanted;
    if (to === path) throw refusal(`it is in ${path} already.`);
    const { symbol, file } = step;
    const rules = file.editor?.moving;
    const isWholeFile =
      symbol &&
      rules?.packages?.holder &&
      symbol.parent < 0 &&
      symbol.file.childrenOf().length === 1 &&
      !view.files.get(to) &&
      stemOf(to) === symbol.name;
    if (!symbol || isWholeFile) {
      const own =
        rules?.packages?.holder && file.outline?.named(stemOf(path)).find(({ parent }) => parent < 0);
      if (own && stemOf(to) !== own.name)
        throw refusal(
          `${own.label} must be in a file of its name. RENAME it, or keep the name ${fileNameOf(path)}.`,
        );
      files.set(path, to);
      continue;
    }
    if (!rules)
      throw new PleatError(
        "UNSUPPORTED",
        `MOVE of a symbol does not work in ${path}. Use DELETE_NODE and INSERT_INTO.`,
      );
    for (const piece of await piecesOf(
      view,
      rules,
      symbol,
      view.files.get(to) ? to : newPath(view, to, undefined),
      open,
    )) {
      const twin = pieces.find(
        (other) => other.file === piece.file && other.start < piece.end && piece.start < other.end,
      );
      if (twin && twin.to !== piece.to)
        throw new PleatError(
          "OVERLAPPING_EDITS",
          `${symbol.label} cannot go to both ${twin.to} and ${piece.to}.`,
        );
      if (!twin && piece.to !== piece.file.path) pieces.push(piece);
    }
  }
  for (const [from, to] of files) {
    const stub = await stubOf(view, from);
    if (!stub || files.has(stub.path) || extensionOf(to) !== extensionOf(from)) continue;
    files.set(stub.path, to.slice(0, -extensionOf(to).length) + stub.ending);
    notes.push(`Its declarations moved with it: ${stub.path}.`);
  }
  for (const to of files.values()) newPath(view, to, undefined);
  for (const [to, [first, second]] of groupBy(files, ([, each]) => each))
    if (second)
      throw new PleatError("OVERLAPPING_EDITS", `Both ${first?.[0]} and ${second[0]} would become ${to}.`);
  const arrivals = new Set(files.values());
  const clash = pieces.find(({ to }) => files.has(to) || arrivals.has(to));
  if (clash)
    throw new PleatError(
      "OVERLAPPING_EDITS",
      `${clash.to} both moves and gets a symbol. Send the two in turn.`,
    );
  const unmoved = [...files].filter(
    ([from, to]) => view.outline(from) && languageOfPath(to)?.family !== familyOf(view, from),
  );
  if (unmoved[0]) throw refusal(`${unmoved[0][1]} would be in another language than ${unmoved[0][0]}.`);
  const helpers: string[] = [];
  for (const group of groupBy(pieces, ({ to }) => to).values()) {
    for (const helper of await helpersOf(view, group, pieces, jobs[0].open)) {
      pieces.push(...helper.pieces);
      helpers.push(helper.symbol.label);
    }
  }
  if (helpers.length > 0)
    notes.push(
      `Moved too, as only the moved code uses ${helpers.length > 1 ? "them" : "it"}: ${listed(helpers, MAX_HELPERS, ", ")}.`,
    );
  const byFile = new Map<string, Piece[]>();
  for (const piece of pieces) getOrCreate(byFile, piece.file.path, () => []).push(piece);
  return {
    view,
    files,
    folders,
    pieces: [...byFile.values()].flatMap((each) => each.sort((a, b) => a.start - b.start)),
  };
}

/** What lies in a folder without being in the index. */
function ignoredIn(view: IndexView, folder: string): string[] {
  return readdirSync(join(view.root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = childPath(folder, entry.name);
    return view.files.hasDirectory(path) ? ignoredIn(view, path) : view.files.get(path) ? [] : path;
  });
}
