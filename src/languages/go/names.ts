// What Go reads from the spelling of a name.
import { wordSet } from "../../base/text.ts";

export const KEYWORDS =
  wordSet(`break case chan const continue default defer else fallthrough for func go goto if import interface map
  package range return select struct switch type var`);

export function isExportedName(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

export function isTestFile(path: string): boolean {
  return path.endsWith("_test.go");
}

export function isManifestName(fileName: string): boolean {
  return fileName === "go.mod" || fileName === "go.work";
}

/** `go test` runs `TestAdd` and `Test_add`, but not `Testify`. */
export function isTestName(name: string): boolean {
  return /^(?:Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u.test(name);
}

/** The predeclared types that have no members. */
export const BASIC_TYPES =
  wordSet(`bool string byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr
  float32 float64 complex64 complex128`);

/** The predeclared types whose values may be of any type of the project. */
export const OPEN_TYPES: ReadonlySet<string> = new Set(["any", "error", "comparable"]);

/** What the package at an import path probably calls itself. */
export function guessedPackageNames(importPath: string): string[] {
  const [last = "", beforeLast] = importPath.split("/").toReversed();
  // `math/rand/v2` is `rand`, but a versioned API such as `api/batch/v2` is `v2`.
  const isMajorVersion = beforeLast !== undefined && /^v(?:[2-9]|[1-9]\d+)$/.test(last);
  return (isMajorVersion ? [beforeLast, last] : [last]).map((segment) =>
    segment.replace(/^go-/, "").replace(/[^\p{L}\p{N}_].*/u, ""),
  );
}
