import { artifactRoot, withArtifacts } from "../../artifacts/index.ts";
import { clip } from "../../base/text.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import type { ValidationStep } from "./report.ts";
import type { Secrets } from "./secrets.ts";

const MAX_FAILURES = 8;
const LINES_PER_FAILURE = 12;
const LINE_CHARACTERS = 240;
const MAX_CHARACTERS = 1600;
const KEPT_SECONDS = 7 * 24 * 60 * 60;

/** The first failures in a few lines each. Where that leaves much out, the whole output becomes an artifact. */
export function excerptOf(
  evidence: readonly string[],
  wholeOutput: string,
  secrets: Secrets,
  stateDirectory: StateDirectory,
): Pick<ValidationStep, "output" | "artifact"> {
  // Masking comes first: a secret that was cut could no longer be recognised.
  const masked = evidence.slice(0, MAX_FAILURES).map((text) => secrets.mask(text));
  const shown: string[] = [];
  for (const text of masked.map(shorten)) {
    if (shown.length > 0 && shown.join("").length + text.length > MAX_CHARACTERS) break;
    shown.push(text);
  }
  const rest = evidence.length - shown.length;
  const output = [...shown, ...(rest > 0 ? [`… and ${rest} more`] : [])].join("\n");
  if (rest === 0 && output === masked.join("\n") && wholeOutput.length < output.length + MAX_CHARACTERS)
    return { output };
  return { output, artifact: keepOutput(secrets.mask(wholeOutput), stateDirectory) };
}

/** Stores a tool's masked output for a week, and returns the artifact's id. */
export function keepOutput(masked: string, stateDirectory: StateDirectory): string {
  return withArtifacts(artifactRoot(stateDirectory), (store) =>
    store.put(masked, { ttlSeconds: KEPT_SECONDS, tags: ["validation"], redacted: true }),
  ).id;
}

/** Some tools put the cause first, and some last. */
function shorten(text: string): string {
  const lines = text.split("\n").map((line) => clip(line, LINE_CHARACTERS));
  const half = LINES_PER_FAILURE / 2;
  return (
    lines.length > LINES_PER_FAILURE + 1 ? [...lines.slice(0, half), "…", ...lines.slice(-half)] : lines
  ).join("\n");
}
