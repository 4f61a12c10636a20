// Seeds faults at sampled sites, and counts which of them are found.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Project as Pleat } from "../../src/index.ts";
import { sha256 } from "../../src/base/hashes.ts";
import type { CheckReport } from "../../src/check/findings.ts";
import { cached } from "../support/corpora.ts";
import { percent } from "../support/report.ts";
import { PEERS, type Peer } from "./peers.ts";
import type { Project } from "./projects.ts";
import { KINDS, type Site, sitesOf } from "./sites.ts";

interface Fault extends Site {
  /** The whole line, with the fault in it. */
  seeded: string;
  isMisspelling: boolean;
}

const PER_KIND = 100;
const PEER_SAMPLE = 10;
/** Faults this far apart seldom hide each other. */
const LINES_APART = 40;
const INVENTED = ["fetchQuota", "ensureLedger", "applyBackoff", "mergeShards", "drainOutbox"];

function randomNumbers(seed: number): (below: number) => number {
  let state = seed;
  return (below) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}

/** One letter dropped, doubled, replaced, or swapped with the next. */
function misspelt(name: string, random: (below: number) => number): string {
  const at = 1 + random(name.length - 2);
  const [head, letter, next, tail] = [name.slice(0, at), name[at], name[at + 1], name.slice(at + 2)];
  return head + [next, letter + letter + next, "aeiou"[random(5)] + next, next + letter][random(4)] + tail;
}

/** A broken import hides the faults in its uses, so imports get a round of their own. */
function chooseFaults(sites: Site[], root: string, seed: number): Fault[][] {
  const random = randomNumbers(seed);
  const texts = new Map(
    [...new Set(sites.map(({ path }) => path))].map((path) => [path, readFileSync(join(root, path), "utf8")]),
  );
  const words = new Set([...texts.values()].flatMap((text) => text.match(/\w+/g) ?? []));
  const rounds: Fault[][] = [[], []];
  for (const kind of KINDS) {
    const round = rounds[kind === "import" ? 1 : 0];
    const pool = sites.filter(
      (site) => site.kind === kind && (site.text !== undefined || /^\w{4,}$/.test(site.name)),
    );
    for (let count = 0; count < PER_KIND && pool.length > 0;) {
      const [site] = pool.splice(random(pool.length), 1);
      const line = texts.get(site.path)!.split("\n")[site.line - 1];
      const isCrowded = round.some(
        (other) => other.path === site.path && Math.abs(other.line - site.line) < LINES_APART,
      );
      // The tools count columns in different units, which agree on ASCII.
      if (isCrowded || /[^\t\r -~]/.test(line) || !line.startsWith(site.name, site.column)) continue;
      const isMisspelling = site.text === undefined && random(4) > 0;
      const word =
        site.text ??
        (isMisspelling ? misspelt(site.name, random) : site.name[0] + INVENTED[random(INVENTED.length)]);
      if (words.has(word)) continue;
      const rest = line.slice(site.end ?? site.column + site.name.length);
      round.push({
        ...site,
        isMisspelling,
        seeded: line.slice(0, site.column) + word + (site.keeps ? ` as ${site.name}` : "") + rest,
      });
      count++;
    }
  }
  return rounds;
}

async function withFaults<T>(
  root: string,
  faults: Fault[],
  work: (paths: string[]) => T | Promise<T>,
): Promise<T> {
  const originals = new Map(faults.map(({ path }) => [path, readFileSync(join(root, path), "utf8")]));
  for (const [path, text] of originals) {
    const lines = text.split("\n");
    for (const fault of faults) if (fault.path === path) lines[fault.line - 1] = fault.seeded;
    writeFileSync(join(root, path), lines.join("\n"));
  }
  try {
    return await work([...originals.keys()]);
  } finally {
    for (const [path, text] of originals) writeFileSync(join(root, path), text);
  }
}

/** A peer's answer depends on its version and the seeded text alone, so it is kept for later runs. */
async function caughtByPeer(peer: Peer, root: string, faults: Fault[]): Promise<Map<Fault, boolean>> {
  // A peer that stops at a package's first fault gets them one at a time, and so only a sample.
  const sample = KINDS.flatMap((kind) => faults.filter((fault) => fault.kind === kind).slice(0, PEER_SAMPLE));
  const version = peer.version();
  const caught = new Map<Fault, boolean>();
  for (const batch of peer.stopsEarly ? sample.map((fault) => [fault]) : [faults]) {
    const paths = [...new Set(batch.map(({ path }) => path))];
    const flagged = (): Set<string> => {
      const texts = paths.map((path) => readFileSync(join(root, path), "utf8"));
      const key = sha256(JSON.stringify([version, paths, texts])).slice(0, 16);
      const folder = cached(`check-peer-${key}`, (partial) =>
        writeFileSync(join(partial, "lines.json"), JSON.stringify([...peer.flaggedLines(root, paths)])),
      );
      return new Set(JSON.parse(readFileSync(join(folder, "lines.json"), "utf8")));
    };
    const before = flagged();
    const after = await withFaults(root, batch, flagged);
    for (const fault of batch) {
      const place = `${fault.path}:${fault.line}`;
      caught.set(fault, after.has(place) && !before.has(place));
    }
  }
  return caught;
}

export async function measureFaults(
  project: Project,
  root: string,
  pleat: Pleat,
  options: { seed: number; withPeer: boolean; showsMisses: boolean },
) {
  const peer = PEERS[project.language];
  const outcomes: { fault: Fault; isCaught: boolean; isSuggested: boolean; byPeer?: boolean }[] = [];
  for (const faults of chooseFaults(sitesOf(project, root), root, options.seed)) {
    const checkWith = (seeded: Fault[]) =>
      withFaults(root, seeded, async (files) => (await pleat.check({ files })) as CheckReport);
    let report = await checkWith(faults);
    // A fault that keeps its file from parsing counts as a miss, and is taken out so that it hides no others.
    let kept = faults;
    for (; ; report = await checkWith(kept)) {
      const errors = report.findings.filter(({ code }) => code === "SYNTAX_ERROR");
      const parsing = kept.filter(
        (fault) => !errors.some(({ path, line }) => path === fault.path && line === fault.line),
      );
      if (parsing.length === kept.length) break;
      kept = parsing;
    }
    const byPeer = options.withPeer ? await caughtByPeer(peer, root, kept) : new Map<Fault, boolean>();
    for (const fault of faults) {
      const found = report.findings.filter(
        ({ path, line, code }) => path === fault.path && line === fault.line && code !== "SYNTAX_ERROR",
      );
      const isSuggested = found.some(({ suggestions }) =>
        suggestions.slice(0, 3).some((each) => each.split(/[./]/).includes(fault.name)),
      );
      outcomes.push({ fault, isCaught: found.length > 0, isSuggested, byPeer: byPeer.get(fault) });
      if (options.showsMisses && (found.length === 0 || (fault.isMisspelling && !isSuggested))) {
        const doubt = report.unknown.find(
          ({ path, line }) => path === fault.path && line === fault.line,
        )?.reason;
        console.log(
          `${fault.kind} ${fault.path}:${fault.line} ${fault.seeded.trim().slice(0, 110)} [${found[0]?.suggestions.join() ?? doubt ?? ""}]`,
        );
      }
    }
  }
  const seeded = KINDS.filter((kind) => outcomes.some(({ fault }) => fault.kind === kind));
  return [...seeded, "all"].map((kind) => {
    const own = outcomes.filter(({ fault }) => kind === "all" || fault.kind === kind);
    const misspellings = own.filter(({ fault }) => fault.isMisspelling);
    const ofPeer = own.filter(({ byPeer }) => byPeer !== undefined);
    return {
      Project: `${project.name} (${project.language})`,
      Fault: kind,
      Seeded: own.length,
      Caught: percent(own.filter(({ isCaught }) => isCaught).length, own.length, 0),
      "Right suggestion": percent(
        misspellings.filter(({ isSuggested }) => isSuggested).length,
        misspellings.length,
        0,
      ),
      Peer: `${peer.name} ${percent(ofPeer.filter(({ byPeer }) => byPeer).length, ofPeer.length, 0)}`,
    };
  });
}
