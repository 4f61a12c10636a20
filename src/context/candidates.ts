import { getOrCreate, uniqueBy } from "../base/collections.ts";
import { contains, linesBetween } from "../base/positions.ts";
import type { IndexView } from "../index/view.ts";
import { excerptOf } from "../read/excerpt.ts";
import { type Target, spellTarget } from "../read/targets.ts";
import type { Digest } from "./evidence.ts";
import { uncommittedLines } from "./suspects.ts";
import { ifStillThere } from "./held.ts";
import type { Manifests } from "./manifests.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { readLog } from "./ranking/history.ts";
import { MODEL } from "./ranking/model.ts";
import { type Query, parseQuery } from "./ranking/query.ts";
import { type Candidate, findContenders, rank } from "./ranking/rank.ts";

/** All that competes for a place in a packet. */
export interface Candidates {
  /** What the caller named. */
  readonly asked: readonly Candidate[];
  /** Likeliest first. */
  readonly others: readonly Candidate[];
  /** The packet's quality with none of the others, and with all of them. */
  readonly qualityRange: readonly [number, number];
}

// With targets, this is the chance that the task needs other code too.
const UNTARGETED_CHANCE = 0.15;
// Now and then the right file is not among those that were read.
const RANKING_RECALL = 0.9;
const BYTES_PER_TOKEN = 4;

export function findCandidates(
  view: IndexView,
  { task, targets, budget }: { task: string; targets: readonly Target[]; budget: number },
  evidence: readonly Digest[],
): Candidates {
  const unique = uniqueBy(targets, spellTarget);
  if (task.trim() === "" && evidence.length === 0)
    return { ...applyTargets(view, unique, []), qualityRange: [0, 1] };
  // In a long file, the task says where to look.
  const searched = unique.filter(
    ({ is, path }) => is === "file" && view.requireFile(path).bytes > (budget * BYTES_PER_TOKEN) / 2,
  );
  const logs = evidence.map(({ lines, order }) =>
    order
      .toSorted((a, b) => a - b)
      .map((index) => lines[index])
      .join("\n"),
  );
  const query = parseQuery(view, task, logs);
  const clues = {
    query,
    commits: readLog(view.root),
    targetFiles: searched.map(({ path }) => path),
    suspects: evidence.length > 0 ? uncommittedLines(view) : undefined,
  };
  const found = rank(findContenders(view, clues, MODEL.files), MODEL.passages);
  const named = unique.filter((target) => !searched.includes(target));
  return { ...applyTargets(view, named, found), qualityRange: qualityRangeOf(query) };
}

export function qualityRangeOf({ familiarity }: Query): Candidates["qualityRange"] {
  return [0, RANKING_RECALL * Math.sqrt(familiarity)];
}

/** A follow-up that says nothing asks for what was left out. */
export function leftOverFrom(view: IndexView, { loss, quality: { estimate } }: Manifests): Candidates {
  const files = new Map<string, Passage[]>();
  const found = loss.entries.flatMap(({ target: spelling, relevance }) => {
    const candidate = ifStillThere(view, spelling, (target) => {
      const whole = candidateOf(view, target, relevance + 0.001);
      const inFile = getOrCreate(files, target.path, () =>
        passagesOf(view.source(target.path), view.outline(target.path)),
      );
      const isShared = loss.entries.some((other) => other.target.startsWith(`${spelling}.`));
      // A type whose members are listed too must not bring them a second time.
      const own = isShared ? inFile.find((passage) => spellTarget(passage.target) === spelling) : undefined;
      return { ...whole, passage: own ?? whole.passage };
    });
    return candidate ?? [];
  });
  const total = found.reduce((sum, { chance }) => sum + chance, 0);
  return {
    asked: [],
    others: found.map((each) => ({ ...each, chance: each.chance / total })),
    qualityRange: [estimate, Math.min(1, estimate + total)],
  };
}

/** A target replaces the candidates that overlap it, and takes over what the task said about their lines. */
function applyTargets(
  view: IndexView,
  targets: readonly Target[],
  found: readonly Candidate[],
): { asked: Candidate[]; others: readonly Candidate[] } {
  if (targets.length === 0) return { asked: [], others: found };
  const excerpts = targets.map((target) => excerptOf(view, target));
  const outermost = excerpts.filter(
    (inner, index) =>
      !excerpts.some((outer, at) => {
        const holds = outer.source === inner.source && contains(outer.span, inner.span);
        return holds && (at < index || !contains(inner.span, outer.span));
      }),
  );
  const overlapping = outermost.map(({ target, firstLine, lastLine }) =>
    found.filter(
      ({ passage }) =>
        passage.target.path === target.path &&
        passage.lines.some((line) => line >= firstLine && line <= lastLine),
    ),
  );
  const replaced = new Set(overlapping.flat());
  const others = found
    .filter((each) => !replaced.has(each))
    .map((each) => ({ ...each, chance: each.chance * UNTARGETED_CHANCE }));
  const chance = others.reduce((rest, each) => rest - each.chance, 1) / outermost.length;
  const asked = outermost.map(({ target }, index) => ({
    ...candidateOf(view, target, chance),
    heat: () => new Map(overlapping[index]?.flatMap((each) => [...each.heat()])),
  }));
  return { asked, others };
}

function candidateOf(view: IndexView, target: Target, chance: number): Candidate {
  const { firstLine, lastLine, source } = excerptOf(view, target);
  const doc = target.is === "symbol" ? target.symbol.doc : undefined;
  const lines = linesBetween(Math.min(firstLine, doc ? source.lines.lineOf(doc.start) : firstLine), lastLine);
  return { passage: { target, lines, declares: [] }, chance, heat: () => new Map() };
}
