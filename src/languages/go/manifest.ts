/** What a `go.mod` or a `go.work` says. */
export interface GoManifest {
  modulePath?: string;
  /** The version of each required module. */
  readonly requires: Map<string, string>;
  /** A replacement without a version is a directory. */
  readonly replaces: Map<string, { readonly path: string; readonly version?: string }>;
  /** The directories of a workspace's modules. */
  readonly uses: string[];
}

const WORD = /\/\/.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!\/\/|=>)[^\s()])+/g;

/** Lines that it does not understand are passed over, as newer versions of Go add directives. */
export function parseManifest(text: string): GoManifest {
  const manifest: GoManifest = { requires: new Map(), replaces: new Map(), uses: [] };
  let blockVerb: string | undefined;
  for (const line of text.split("\n")) {
    const words = (line.match(WORD) ?? [])
      .filter((word) => !word.startsWith("//"))
      .map((word) => word.replace(/^["`](.*)["`]$/, "$1"));
    if (words[0] === ")") blockVerb = undefined;
    else if (words[1] === "(") blockVerb = words[2] === ")" ? undefined : words[0];
    else addDirective(manifest, blockVerb === undefined ? words : [blockVerb, ...words]);
  }
  return manifest;
}

function addDirective(manifest: GoManifest, [verb, subject, ...rest]: string[]): void {
  if (subject === undefined) return;
  if (verb === "module") manifest.modulePath = subject;
  else if (verb === "use") manifest.uses.push(subject);
  else if (verb === "require") manifest.requires.set(subject, rest[0] ?? "");
  else if (verb === "replace" && rest.includes("=>")) {
    const [path, version] = rest.slice(rest.indexOf("=>") + 1);
    if (path !== undefined) manifest.replaces.set(subject, { path, version });
  }
}
