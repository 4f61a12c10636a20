import { plural } from "../base/text.ts";
import { isMasked, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { StoredFile } from "../store/index-store.ts";
import { type RunningEngine, describeEngine } from "../workspace/resident.ts";
import type { Answer } from "./answer.ts";

export interface Status {
  root: string;
  /** False where no index has been built yet, or the one there must be rebuilt. */
  indexed: boolean;
  version: number | null;
  /** The files that can be searched and read, code or not. */
  files: number;
  symbols: number;
  /** Parsed files, by language. */
  languages: Record<string, number>;
  /** Files whose symbols are missing, in whole or in part. */
  skipped: { path: string; reason: string }[];
  /** Files with restricted code in them. */
  partly_restricted: string[];
  state_directory: string;
  /** What needs the user: a change that may be half applied, or a repository that git refuses. */
  warnings?: string[];
  /** Only from `status`, and only while one is running. */
  resident_engine?: RunningEngine;
}

const MAX_LISTED = 20;

export function status(
  root: string,
  stateDirectory: string,
  view: IndexView | undefined,
  warnings: string[] = [],
  engine?: RunningEngine,
): Answer<Status> {
  const all = view?.files.all ?? [];
  const languages: Record<string, number> = {};
  for (const { language, status: state } of all)
    if (language && state === "parsed") languages[language] = (languages[language] ?? 0) + 1;
  const data: Status = {
    root,
    indexed: view !== undefined,
    version: view?.version ?? null,
    files: all.filter((file) => isReadable(file)).length,
    symbols: all.reduce((sum, file) => sum + file.symbols, 0),
    languages,
    skipped: all
      .toSorted((a, b) => urgencyOf(b) - urgencyOf(a))
      .flatMap(({ path, reason }) => (reason === null ? [] : { path, reason })),
    partly_restricted: all.filter(isMasked).map(({ path }) => path),
    state_directory: stateDirectory,
    ...(warnings.length > 0 && { warnings }),
    ...(engine && { resident_engine: engine }),
  };
  const text = view ? describe(data) : `${root} is not indexed yet. Any other command indexes it.`;
  return {
    data,
    text: [text, ...(engine ? [`Resident engine: ${describeEngine(engine)}`] : []), ...warnings].join("\n"),
  };
}

/** Code that is missing matters more than an image that is. */
function urgencyOf(file: StoredFile): number {
  return file.language ? 2 : file.reason === "binary" ? 0 : 1;
}

function describe({
  root,
  files,
  symbols,
  languages,
  skipped,
  partly_restricted,
  state_directory,
}: Status): string {
  const parsed = Object.entries(languages).map(([language, count]) => `${count} ${language}`);
  const problems = [...partly_restricted.map((path) => ({ path, reason: "partly restricted" })), ...skipped];
  const lines = [
    `${root}: ${plural(files, "file")}${parsed.length > 0 ? ` (${parsed.join(", ")})` : ""}, ${plural(symbols, "symbol")}`,
  ];
  if (!state_directory.startsWith(root)) lines.push(`State is kept in ${state_directory}`);
  if (problems.length > 0) lines.push(`Not fully indexed (${problems.length}):`);
  lines.push(...problems.slice(0, MAX_LISTED).map(({ path, reason }) => ` ${path}: ${reason}`));
  if (problems.length > MAX_LISTED) lines.push(` … ${problems.length - MAX_LISTED} more; --json lists all`);
  return lines.join("\n");
}
