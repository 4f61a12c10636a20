import { childPath, directoryOf, isWithin, joinPath } from "../../base/paths.ts";
import { escapeRegExp } from "../../base/text.ts";
import { filesLoadedBy } from "../../frameworks/builds.ts";
import {
  CERTAIN,
  PUBLIC,
  type LivenessRules,
  type SurveyedProject,
  type Use,
  likely,
  possible,
} from "../../model/liveness.ts";
import { asObject, readManifest } from "./modules/manifests.ts";
import { CODE_EXTENSION, findFile, findPackageTarget } from "./modules/source-files.ts";

/** Files whose exports a tool or framework reads by the file's name. */
const CONVENTIONAL_FILE = new RegExp(
  [
    /(?:\.(?:config|conf|stories|story|setup|worker)|rc)\.\w+$/,
    /(?:^|\/)(?:gulpfile|gruntfile|knexfile|gatsby-\w+|middleware|proxy|instrumentation|entry\.\w+|hooks\.(?:server|client)|\+[\w.]+)\.\w+$/,
    /(?:^|\/)app\/(?:.*\/)?(?:page|layout|route|root|loading|error|global-error|not-found|template|default|sitemap|robots|manifest|[\w-]*(?:image|icon))\.\w+$/,
    /^(?:(?:apps|packages)\/[^/]+\/)?(?:(?:src\/)?pages|app\/routes|server\/(?:api|routes)|api|netlify\/functions)\//,
    /(?:^|\/)(?:migrations|seeds|__mocks__|\.storybook)\//,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
const PROTOCOL_METHOD =
  /^(?:constructor|toString|toJSON|valueOf|then|next|return|throw|handleEvent|\[.*|\w+edCallback|ng(?:On|After|Do)\w+)$/;
const ENTRY_FIELDS = ["main", "module", "source", "browser", "types", "typings", "bin", "exports"];
const USUAL_ENTRIES = ["index", "main", "src/index", "src/main"];

export const liveness: LivenessRules = {
  isPublicName: () => true,
  isSealed: ({ name, signature }) => name.startsWith("#") || /^(?:\w+ )*private /.test(signature),
  plainBases: /^(?:Object|\w*Error)$/,
  importsAreValues: true,

  survey(project) {
    const folders = new Set(["", ...project.files.filesNamed("package.json").map(directoryOf)]);
    const packages = [...folders]
      .sort((a, b) => b.length - a.length)
      .map((folder) => surveyPackage(project, folder));
    const entries = new Set(packages.flatMap((each) => each.entries));
    const loaded = project.outlines.flatMap(({ path }) => filesLoadedBy(path, project.textOf(path) ?? ""));
    return {
      useOfExports({ path }) {
        if (CONVENTIONAL_FILE.test(path) || loaded.some((pattern) => pattern.test(path))) return CERTAIN;
        if (project.isClosed) return undefined;
        const home = packages.find(({ folder }) => isWithin(folder, path));
        return !entries.has(path) ? home?.otherFiles : home?.isPublished ? PUBLIC : CERTAIN;
      },
      useOfFile({ path }, text) {
        if (/\.d\.[cm]?ts$/.test(path)) return CERTAIN;
        return /(?<![\w.])eval\(/.test(text) ? likely("its file calls eval") : undefined;
      },
      useOfSymbol({ name, kind, file, signature }, { isMember, decorators }) {
        if (decorators.length > 0 || /^(?:export )?declare /.test(signature)) return CERTAIN;
        if (isMember)
          return PROTOCOL_METHOD.test(name) || /\boverride /.test(signature) ? CERTAIN : undefined;
        const isScript = file.imports.length + file.exports.length === 0 && !file.module.value;
        if (isScript) return possible("a script's names are global");
        return kind === "namespace" ? possible("it may merge with another declaration") : undefined;
      },
    };
  },
};

interface SurveyedPackage {
  readonly folder: string;
  readonly entries: readonly string[];
  readonly isPublished: boolean;
  /** How its other files can be imported. */
  readonly otherFiles: Use | undefined;
}

function surveyPackage({ files, outlines }: SurveyedProject, folder: string): SurveyedPackage {
  const manifest = readManifest(childPath(folder, "package.json"), files) ?? {};
  const search = { files, prefersTyped: true };
  const targets = [...new Set(ENTRY_FIELDS.flatMap((field) => leavesOf(manifest[field])))];
  const named = targets.flatMap((target) => {
    if (!target.includes("*")) return findPackageTarget(folder, target, search) ?? [];
    const stem = (joinPath(target) ?? "")
      .replace(CODE_EXTENSION, "")
      .replace(/^(?:(?:dist|build|out|lib|esm?|cjs|dts|types)\/)+/, "");
    const pattern = new RegExp(
      `^${escapeRegExp(childPath(folder, ""))}(?:src/|lib/)?${escapeRegExp(stem).replaceAll("\\*", ".*")}`,
    );
    return outlines.map(({ path }) => path).filter((path) => pattern.test(path));
  });
  const usual =
    named.length > 0 ? [] : USUAL_ENTRIES.flatMap((name) => findFile(childPath(folder, name), search) ?? []);
  const entries = [...named, ...usual];
  const isPublished =
    manifest.private !== true && (manifest.exports ?? manifest.main ?? manifest.module) !== undefined;
  if (targets.length > 0 && entries.length === 0)
    return {
      folder,
      entries,
      isPublished,
      otherFiles: possible("the source of its package's entry point was not found"),
    };
  const isOpen = isPublished && manifest.exports === undefined;
  return {
    folder,
    entries,
    isPublished,
    otherFiles: isOpen ? possible('its package has no "exports", so any file can be imported') : undefined,
  };
}

function leavesOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return (Array.isArray(value) ? value : Object.values(asObject(value) ?? {})).flatMap(leavesOf);
}
