import { fileNameOf } from "../../base/paths.ts";

/** What pytest and unittest collect by default, and the helpers that lie beside it. */
export function isTestFile(path: string): boolean {
  return holdsTestCases(path) || fileNameOf(path) === "conftest.py" || /(?:^|\/)tests\//.test(path);
}

/** Goes by the file's name alone, as facts must. */
export function holdsTestCases(path: string): boolean {
  return /^(?:test_.*|.*_tests?|tests?)\.py$/.test(fileNameOf(path));
}
