// The distributions that a project declares, and the names under which they are imported.
import { TomlError, parse as parseToml } from "smol-toml";
import { uniqueBy } from "../../../base/collections.ts";
import { fileNameOf } from "../../../base/paths.ts";
import type { CheckedProject } from "../../../model/checks.ts";

export interface Requirement {
  readonly name: string;
  readonly manifest: string;
  /** Only a lock file or a test environment names it. */
  readonly isIndirect: boolean;
}

const LIST = /(?:^|\/)(?:[^/]*(?:requirements|constraints)[^/]*|requirements\/.+)\.(?:txt|in)$/;
const OTHER_MANIFEST =
  /(?:^|\/)(?:pyproject\.toml|Pipfile|tox\.ini|setup\.(?:py|cfg)|environment\.ya?ml|(?:uv|poetry|pdm)\.lock)$/;
const NAME = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[[(<>=!~;@#,\\])/;

export function isRequirementsFile(path: string): boolean {
  return LIST.test(path) || OTHER_MANIFEST.test(path);
}

export function declaredRequirements(project: CheckedProject): Requirement[] {
  const all = project.paths.filter(isRequirementsFile).flatMap((manifest) =>
    namesIn(manifest, project.text(manifest) ?? "")
      .filter((name) => name !== "python")
      .map((name) => ({ name, manifest, isIndirect: /\.(?:lock|ini)$/.test(manifest) })),
  );
  const directFirst = all.toSorted((a, b) => Number(a.isIndirect) - Number(b.isIndirect));
  return uniqueBy(directFirst, ({ name }) => normalized(name));
}

/** Those that a script lists in its own `# /// script` block. */
export function scriptRequirements(text: string): string[] {
  const block = /^# \/\/\/ script\s*$([^]*?)^# \/\/\/\s*$/m.exec(text)?.[1];
  return block === undefined ? [] : namesIn("pyproject.toml", block.replace(/^# ?/gm, ""));
}

function namesIn(path: string, text: string): string[] {
  const named = (specs: readonly string[]): string[] =>
    specs.flatMap((spec) => /#egg=([\w.-]+)/.exec(spec)?.[1] ?? NAME.exec(spec)?.[1] ?? []);
  const captured = (pattern: RegExp, within = text): string[] =>
    [...within.matchAll(pattern)].map((match) => match[1] ?? "");
  const name = fileNameOf(path);
  if (LIST.test(path)) return named(text.split("\n"));
  if (name.endsWith(".lock")) return captured(/^name = "([^"]+)"/gm);
  if (name.startsWith("environment")) return named(captured(/^\s*-\s+(?:[\w-]+::)?(.+)/gm));
  if (name === "tox.ini")
    return named(
      captured(/^deps\s*=(.*(?:\r?\n[ \t].*)*)/gm).flatMap((list) =>
        captured(/^\s*(?:[\w!{},-]+:\s)?(.+)/gm, list),
      ),
    );
  if (name === "setup.cfg") {
    const lists = captured(/^(?:\w+_requires?\s*=|\[options\.extras_require\])([^]*?)(?=^\[|(?![^]))/gm);
    return named(lists.flatMap((list) => captured(/(?:^[ \t]+|=[ \t]+)(\S.*)/gm, list)));
  }
  if (name === "setup.py") {
    const lists = captured(
      /(?:require|deps|depend)\w*["']?\s*[=:]\s*(\{[^{}]*\}|\[(?:[^[\]]|\[[^[\]]*\])*\])/gi,
    );
    return named(lists.flatMap((list) => captured(/["']([^"'\n]+)["'](?!\s*:)/g, list)));
  }
  try {
    return named(specsIn(parseToml(text), false));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // A broken manifest still declares what it names.
    return named(captured(/["']([^"'\n]+)["']/g));
  }
}

/** Every tool keeps its requirements under a key that says so, as a list of specs or a table of names. */
function specsIn(value: unknown, isListing: boolean): string[] {
  if (Array.isArray(value)) return isListing ? value.filter((item) => typeof item === "string") : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (isListing) return Array.isArray(inner) ? specsIn(inner, true) : [key];
    const isPipfileTable = key.endsWith("packages") && !Array.isArray(inner) && !("find" in Object(inner));
    return specsIn(inner, isPipfileTable || /dependencies$|^dependency-groups$|^requires$/.test(key));
  });
}

export function normalized(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "_");
}

/** Import names that nothing in the distribution's own name suggests. */
const IMPORT_NAMES: Readonly<Record<string, readonly string[]>> = {
  beautifulsoup4: ["bs4"],
  biopython: ["Bio"],
  django_filter: ["django_filters"],
  djangorestframework: ["rest_framework"],
  djangorestframework_simplejwt: ["rest_framework_simplejwt"],
  dnspython: ["dns"],
  gitpython: ["git"],
  grpcio: ["grpc"],
  grpcio_tools: ["grpc_tools"],
  matplotlib: ["matplotlib", "mpl_toolkits", "pylab"],
  mysqlclient: ["MySQLdb"],
  opencv: ["cv2"],
  pillow: ["PIL"],
  protobuf: ["google"],
  pycryptodome: ["Crypto"],
  pycryptodomex: ["Cryptodome"],
  pydispatcher: ["pydispatch"],
  pygobject: ["gi"],
  pymongo: ["pymongo", "bson", "gridfs"],
  pymupdf: ["pymupdf", "fitz"],
  pywin32: ["win32api", "win32con", "win32com", "win32file", "win32gui", "pythoncom", "pywintypes"],
  scikit_image: ["skimage"],
  scikit_learn: ["sklearn"],
  setuptools: ["setuptools", "pkg_resources"],
};

export function likelyImportNames(distribution: string): readonly string[] {
  const name = normalized(distribution);
  return IMPORT_NAMES[name.startsWith("opencv") ? "opencv" : name] ?? [name];
}

/** Whether a distribution that is not installed may be what provides a top-level module. */
export function mayProvide(distribution: string, module: string): boolean {
  const [name, wanted] = [normalized(distribution), normalized(module).replace(/^_/, "")];
  if (likelyImportNames(distribution).some((each) => normalized(each) === wanted)) return true;
  // `PyYAML`, `python-dateutil`, `google-cloud-storage`, `django-cors-headers`, `attrs`.
  const words = name.split("_");
  const joined = wanted.replaceAll("_", "");
  const runs = words.flatMap((_, first) => words.map((__, last) => words.slice(first, last + 1).join("")));
  return runs.some((run) =>
    [run, run.replace(/^py|(?:py|s|\d+)$/g, ""), run.replace(/^py/, "")].includes(joined),
  );
}
