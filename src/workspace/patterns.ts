import ignore from "ignore";
import type { Config } from "./config.ts";

const ALWAYS_IGNORED =
  /(?:^|\/)(?:\.git|\.hg|\.svn|\.pleat|\.salc|\.codegraph|node_modules|__pycache__)(?:\/|$)/i;

const SECRET_FILES = [
  ".env*",
  "*.pem",
  "*.key",
  "*.p8",
  "*.p12",
  "*.pfx",
  "*.ppk",
  ...["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].flatMap((name) => [
    name,
    `${name}[._-]*`,
    `!${name}*.pub`,
  ]),
];

/** Takes a project path; a directory's ends in a slash. */
export type PathTest = (path: string) => boolean;

export function ignoredBy({ ignorePatterns }: Config): PathTest {
  if (ignorePatterns.length === 0) return (path) => ALWAYS_IGNORED.test(path);
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    ignorePatterns.map(withoutDotSlash),
  );
  return (path) => ALWAYS_IGNORED.test(path) || matcher.ignores(path);
}

/** The config's patterns add to the defaults, so that naming one secret exposes no other. */
export function restrictedBy({ restrictPatterns }: Config): PathTest {
  const matcher = ignore({ allowRelativePaths: true }).add([
    ...SECRET_FILES,
    ...restrictPatterns.map(withoutDotSlash),
  ]);
  return (path) => matcher.ignores(path);
}

/** People write `./secrets`, which in gitignore syntax would match nothing. */
function withoutDotSlash(pattern: string): string {
  return pattern.replace(/^(!?)\.[\\/]/, "$1/").replace(/\\(?=[\w.])/g, "/");
}
