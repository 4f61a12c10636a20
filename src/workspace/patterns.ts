import ignore, { type Ignore } from "ignore";
import type { Config } from "./config.ts";

const ALWAYS_IGNORED =
  /(?:^|\/)(?:\.git|\.hg|\.svn|\.pleat|\.salc|\.codegraph|node_modules|__pycache__)(?:\/|$)/i;

const SECRET_FILES = [
  "*.env",
  "!*.env/",
  ".env*",
  "[._]netrc",
  ".git-credentials",
  ".pgpass",
  ".pypirc",
  ".htpasswd",
  ".vault-token",
  ".s3cfg",
  "**/.aws/credentials",
  "**/.cargo/credentials*",
  "**/.gem/credentials",
  "**/.docker/config.json",
  "**/.kube/config",
  "*.kubeconfig",
  "*.tfstate",
  "*.tfstate.*",
  "*.jks",
  "*.keystore",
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

/** Patterns in gitignore syntax that hold for a project, though its own config does not give them. */
export interface Restriction {
  /** The config file that gives them, if one does. */
  readonly file: string | undefined;
  /** Leads from the folder that they are written for to the project's root. */
  readonly prefix: string;
  readonly patterns: readonly string[];
  /** That file has been deleted. */
  readonly isLapsed?: boolean;
}

/** Takes a project path; a directory's ends in a slash. */
export type PathTest = (path: string) => boolean;

export function ignoredBy({ ignorePatterns }: Config): PathTest {
  if (ignorePatterns.length === 0) return isAlwaysIgnored;
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    ignorePatterns.map(withoutDotSlash),
  );
  return (path) => ALWAYS_IGNORED.test(path) || matcher.ignores(path);
}

/** The config's patterns add to the defaults, so that naming one secret exposes no other. */
export function restrictedBy({ restrictPatterns, restrictions }: Config): PathTest {
  const own = matcherOf([...SECRET_FILES, ...restrictPatterns]);
  const others = restrictions.map(({ prefix, patterns }) => ({ prefix, matcher: matcherOf(patterns) }));
  return (path) => own.ignores(path) || others.some(({ prefix, matcher }) => matcher.ignores(prefix + path));
}

/** Whether the config says, with `!`, that a file is no secret. */
export function isLifted({ restrictPatterns }: Config, path: string): boolean {
  return restrictPatterns.length > 0 && matcherOf(restrictPatterns).test(path).unignored;
}

export function isAlwaysIgnored(path: string): boolean {
  return ALWAYS_IGNORED.test(path);
}

function matcherOf(patterns: readonly string[]): Ignore {
  return ignore({ allowRelativePaths: true }).add(patterns.map(withoutDotSlash));
}

/** People write `./secrets`, which in gitignore syntax would match nothing. */
function withoutDotSlash(pattern: string): string {
  return pattern.replace(/^(!?)\.[\\/]/, "$1/").replace(/\\(?=[\w.])/g, "/");
}
