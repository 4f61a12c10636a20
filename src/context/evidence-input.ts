import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { readArtifact } from "../artifacts/index.ts";
import { type ProjectPlace, readProjectFile } from "../artifacts/project-file.ts";
import { PleatError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { holdsDirectiveComment, mentionsDirective } from "../workspace/directives.ts";
import { ignoredBy, restrictedBy } from "../workspace/patterns.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";

/** A trace, a log or a test's output. */
export interface Evidence {
  readonly name: string;
  readonly text: string;
}

interface EvidencePlace extends ProjectPlace {
  readonly stateDirectory: StateDirectory;
}

const ARTIFACT = /^(?:artifact:[0-9a-f]+|[0-9a-f]{12,64})$/i;

/** Each item is an artifact's id or the text itself. The CLI alone may also pass the URL of a file. */
export async function loadEvidence(
  place: EvidencePlace,
  items: readonly string[],
  mayBeFiles: boolean,
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const [index, item] of items.entries()) {
    if (mayBeFiles && /^file:\/\/\S+$/.test(item)) evidence.push(await readFile(place, fileURLToPath(item)));
    else if (ARTIFACT.test(item.trim()))
      evidence.push(checked(clip(item.trim(), 22), readArtifact(place.stateDirectory, item.trim())));
    else evidence.push(checked(`text ${index + 1}`, item));
  }
  return evidence;
}

/** Text has no syntax tree, so nobody can say where a directive in it ends. */
function checked(name: string, text: string): Evidence {
  if (!mentionsDirective(text) || !holdsDirectiveComment(text, "restrict")) return { name, text };
  throw new PleatError(
    "ACCESS_RESTRICTED",
    `The evidence (${name}) holds restricted code. Leave that part out.`,
  );
}

/** A log may lie anywhere. It is masked as a file of the project would be, under both of its names if it is a link. */
async function readFile(place: EvidencePlace, given: string): Promise<Evidence> {
  const real = realpathSync.native(given);
  const name = relativeToRoot(place.root, real);
  const spelled = relativeToRoot(place.root, given) ?? basename(given);
  const isInTool =
    name === undefined && ignoredBy({ ...place.config, ignorePatterns: [] })(real.replaceAll("\\", "/"));
  if (isInTool || (spelled !== "" && restrictedBy(place.config)(spelled)))
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${spelled} is restricted. Do not retry; ask the user about it.`,
    );
  const root = name === undefined ? dirname(real) : place.root;
  const { text } = await readProjectFile({ root, cwd: undefined, config: place.config }, real).catch(
    (error: unknown) => {
      if (!(error instanceof PleatError) || error.code !== "UNSUPPORTED") throw error;
      throw new PleatError("UNSUPPORTED", `${given} is not a file of readable text, which evidence must be.`);
    },
  );
  return { name: name ?? basename(real), text: text.replace(/\u2588+/g, "[restricted]") };
}
