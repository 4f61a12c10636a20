// What a framework's build gives to JavaScript: aliases, names that need no import, and imports by pattern.
import { ancestorsOf, childPath, directoryOf, joinPath } from "../base/paths.ts";
import { escapeRegExp } from "../base/text.ts";
import type { CheckedProject } from "../model/checks.ts";
import type { ProjectFiles } from "../model/language.ts";

type Files = Pick<ProjectFiles, "hasFile">;

/**
 * The aliases that each writes to its generated tsconfig. That file is ignored by git and absent from a fresh
 * checkout, so the framework's own config file stands for it.
 */
const ALIASES = [
  { config: "svelte.config", alias: /^\$lib(?:\/|$)/, folders: ["src/lib"] },
  { config: "nuxt.config", alias: /^(?:~~|@@)\//, folders: [""] },
  { config: "nuxt.config", alias: /^[~@]\//, folders: ["app", ""] },
  { config: "nuxt.config", alias: /^#shared\//, folders: ["shared"] },
] as const;

const RUNE = /^\$(?:state|derived|effect|inspect|props|bindable|host)$/;
const AUTO_IMPORTS = ["imports.d.ts", "types/imports.d.ts", "types/nitro-imports.d.ts"];

/** The paths that an alias of a framework may stand for, without their endings. */
export function aliasedPaths(specifier: string, fromPath: string, files: Files): string[] {
  return ALIASES.filter(({ alias }) => alias.test(specifier)).flatMap(({ config, alias, folders }) => {
    // SvelteKit's alias is its own, and its config may be part of Vite's.
    const home =
      homeOf(config, fromPath, files) ?? (specifier.startsWith("$") ? packageOf(fromPath, files) : undefined);
    return home === undefined
      ? []
      : folders.flatMap((folder) => joinPath(home, folder, specifier.replace(alias, "")) ?? []);
  });
}

/** Whether the build gives a file this name: undefined where it may, and its list has not been generated. */
export function isSupplied(name: string, path: string, project: CheckedProject): boolean | undefined {
  if (RUNE.test(name) && /\.svelte\.(?:\w+\.)?[jt]s$/.test(path)) return true;
  const listsNuxt = (folder: string): boolean =>
    /"nuxt"\s*:/.test(project.text(childPath(folder, "package.json")) ?? "");
  const home = /\.(?:vue|m?[jt]sx?)$/.test(path)
    ? (homeOf("nuxt.config", path, project) ?? ancestorsOf(path).find(listsNuxt))
    : undefined;
  if (home === undefined) return false;
  const lists = AUTO_IMPORTS.map((file) => childPath(home, `.nuxt/${file}`)).flatMap(
    (file) => project.text(file) ?? project.disk.text(`${project.disk.root}/${file}`) ?? [],
  );
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
  if (lists.some((text) => word.test(text))) return true;
  // The list may be older than a composable of the project's.
  const isOwn = project
    .filesMentioning(name)
    .some(
      (other) =>
        /(?:^|\/)(?:composables|utils|stores|shared)\//.test(other) &&
        project.outline(other)?.exports.some((each) => each.name === name),
    );
  return isOwn || (lists.length > 0 ? false : undefined);
}

function homeOf(config: string, path: string, files: Files): string | undefined {
  return ancestorsOf(path).find((folder) =>
    ["js", "ts", "mjs"].some((ending) => files.hasFile(childPath(folder, `${config}.${ending}`))),
  );
}

function packageOf(path: string, files: Files): string {
  return ancestorsOf(path).find((folder) => files.hasFile(childPath(folder, "package.json"))) ?? "";
}

/** Patterns for the files that a bundler loads on behalf of this one. One may match more than it loads. */
export function filesLoadedBy(path: string, text: string): RegExp[] {
  const globs = [
    ...[...text.matchAll(/\bimport\.meta\.glob\w*(?:<.*?>)?\(\s*(\[[^\]]*|(["'`]).*?\2)/gs)].flatMap(
      ([, listed = ""]) => listed.match(/(?<=["'`])[^"'`!,\s][^"'`]*(?=["'`])/g) ?? [],
    ),
    ...[...text.matchAll(/\brequire\.context\(\s*["'`](.*?)["'`]\s*(,\s*false)?/g)].map(
      ([, folder, isFlat]) => `${folder}/${isFlat ? "*" : "**"}`,
    ),
    ...[
      ...text.matchAll(
        /\b(?:import|require)\(\s*(?:\/\*.*?\*\/\s*)*(?:`([^`$]*\/[^`$]*)\$\{|["']([^"']*\/[^"']*)["']\s*\+)/g,
      ),
    ].map(([, template, start]) => `${template ?? start}**`),
  ];
  return globs.flatMap((glob) => {
    const isRelative = glob.startsWith(".");
    // What an alias or the root stands for is not known here, so any folder may be it.
    const pattern = isRelative ? joinPath(directoryOf(path), glob) : glob.replace(/^(?:[~@$]\w*)?\//, "");
    return pattern ? new RegExp(`${isRelative ? "^" : "(?:^|/)"}${globSource(pattern)}$`) : [];
  });
}

function globSource(glob: string): string {
  return glob.replace(/\*\*\/?|\*|\{[^{}]*\}|[^*{]+|\{/g, (part) => {
    if (part.startsWith("*")) return part === "*" ? "[^/]*" : ".*";
    return /^\{.*\}$/.test(part)
      ? `(?:${part.slice(1, -1).split(",").map(globSource).join("|")})`
      : escapeRegExp(part);
  });
}
