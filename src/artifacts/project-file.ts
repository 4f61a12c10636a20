import { PleatError, isMissingPath } from "../base/errors.ts";
import { analyzeFile, maskedSpans } from "../workspace/analysis.ts";
import type { Config } from "../workspace/config.ts";
import { containedPath } from "../workspace/containment.ts";
import { readRawFile } from "../workspace/disk.ts";
import { ignoredBy, restrictedBy } from "../workspace/patterns.ts";

export interface ProjectPlace {
  readonly root: string;
  readonly cwd: string | undefined;
  readonly config: Config;
}

/** A file's masked text. It does not ask the index, since logs are usually ignored by git. */
export async function readProjectFile(
  { root, cwd, config }: ProjectPlace,
  given: string,
): Promise<{ text: string; isMasked: boolean }> {
  const path = containedPath(root, given, cwd);
  // These folders hold journals and git objects, with restricted text in the clear.
  if (ignoredBy({ ...config, ignorePatterns: [] })(path))
    throw new PleatError(
      "PROTECTED_PATH",
      `${path} belongs to a tool, not to the project. Choose another file.`,
    );
  const restricted = new PleatError(
    "ACCESS_RESTRICTED",
    `${path} is restricted. Do not retry; ask the user about it.`,
  );
  if (path !== "" && restrictedBy(config)(path)) throw restricted;

  const analysis = await analyzeFile(path, readBytes(root, path, given), config);
  if ("text" in analysis)
    return { text: analysis.text, isMasked: maskedSpans(analysis.protections).length > 0 };
  if (analysis.status === "withheld") throw restricted;
  throw new PleatError(
    "UNSUPPORTED",
    `Cannot store ${path}: ${analysis.reason}. Artifacts hold readable text.`,
  );
}

function readBytes(root: string, path: string, given: string): Buffer {
  try {
    return readRawFile(root, path).bytes;
  } catch (error) {
    if (isMissingPath(error))
      throw new PleatError(
        "TARGET_NOT_FOUND",
        `There is no file ${given}. To store text, give it as content.`,
      );
    throw error instanceof PleatError ? new PleatError(error.code, `${given} is ${error.message}.`) : error;
  }
}
