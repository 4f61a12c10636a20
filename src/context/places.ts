import { fileNameOf } from "../base/paths.ts";
import type { IndexView } from "../index/view.ts";

/** A file that some text names, as a stack frame does. */
export interface Place {
  /** As it is written, with forward slashes. */
  readonly written: string;
  /** The project's files that it may mean. */
  readonly paths: readonly string[];
  readonly line: number | undefined;
  /** The function that a frame names. */
  readonly name: string | undefined;
}

const PLACE = new RegExp(
  String.raw`(?<![\p{L}\p{N}_./\\@~+-])(?<path>[\p{L}\p{N}_./\\@~+-]{0,400}\.[A-Za-z]\w{0,9})` +
    String.raw`(?:(?:"?, line |:line |:|\(|#L| on line )(?<line>\d{1,7})(?::\d+)?)?(?:[,:]? in [\x60']?(?<name>[\w.]+))?`,
  "gu",
);
const CALLER_BEFORE = /\bat (?:async |new )?([\w$.]+) ?\($/;
const MAX_NAMESAKES = 4;

/** Every word of a line that looks like a file, whether or not the project has it. */
export function placesInLine(view: IndexView, line: string): Place[] {
  return [...line.matchAll(PLACE)].map(({ index, groups = {} }) => {
    const written = (groups.path ?? "").replace(/\\+/g, "/");
    const name = groups.name ?? CALLER_BEFORE.exec(line.slice(Math.max(0, index - 120), index))?.[1];
    return {
      written,
      paths: pathsMeantBy(view, written),
      line: groups.line === undefined ? undefined : Number(groups.line),
      name: name?.split(".").at(-1),
    };
  });
}

/** Traces come from other machines and from installed copies, so only the end of a path can be compared. */
function pathsMeantBy(view: IndexView, written: string): string[] {
  const parts = written
    .split("/")
    .filter((part) => part !== "" && part !== "." && part !== "..")
    .reverse();
  const shared = view.files.pathsNamed(fileNameOf(written)).map((path) => {
    const own = path.split("/").reverse();
    const differing = own.findIndex((part, index) => part !== parts[index]);
    return { path, count: differing < 0 ? own.length : differing, isWhole: differing < 0 };
  });
  const most = Math.max(0, ...shared.map(({ count }) => count));
  const best = shared.filter(
    ({ count, isWhole }) => count === most && (isWhole || count > 1 || parts.length === 1),
  );
  const whole = best.filter(({ isWhole }) => isWhole);
  const chosen = whole.length > 0 ? whole : best;
  return chosen.length > MAX_NAMESAKES ? [] : chosen.map(({ path }) => path);
}
