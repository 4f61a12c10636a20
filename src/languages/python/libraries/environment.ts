// Finds the packages that an interpreter would see, from the layout of folders alone.
import { homedir } from "node:os";
import { ancestorsOf, childPath, directoryOf, fileNameOf, isWithin } from "../../../base/paths.ts";
import type { CheckedProject, LibraryDisk } from "../../../model/checks.ts";
import { foldersInVariable, withForwardSlashes } from "../../../syntax/library-paths.ts";

export interface PythonEnvironment {
  /** The minor version of Python 3, where the project settles it. */
  readonly minorVersion: number | undefined;
  /** In the order in which they are searched. */
  readonly packageFolders: readonly string[];
  /** Where the standard library's source may be. */
  readonly standardFolders: readonly string[];
}

const USUAL_NAMES = [".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default"];
const VERSIONED = /^(?:python|pypy)3\.(\d+)t?$/;

export function findEnvironment(folder: string, project: CheckedProject): PythonEnvironment {
  const { disk } = project;
  const folders = folder === "" ? [""] : [folder, ...ancestorsOf(folder)];
  const pinned = folders
    .map((each) => /^\D*3\.(\d+)/.exec(project.text(childPath(each, ".python-version")) ?? "")?.[1])
    .find((minor) => minor !== undefined);
  const extra = foldersInVariable("PYTHONPATH").filter((each) => !isWithin(disk.root, each));
  const [activated] = [...foldersInVariable("VIRTUAL_ENV"), ...foldersInVariable("CONDA_PREFIX")];
  const system = systemPrefixes(disk);
  const own = folders.map((each) => environmentIn(each, disk)).find((prefix) => prefix !== undefined);
  const prefix = own ?? activated;
  const settings = (prefix && disk.text(`${prefix}/pyvenv.cfg`)) ?? "";
  const stated =
    /^version(?:_info)?\s*=\s*3\.(\d+)/m.exec(settings)?.[1] ??
    (prefix && VERSIONED.exec(fileNameOf(libraryFolders(prefix, disk)[0] ?? ""))?.[1]) ??
    pinned;
  const minorVersion = stated ? Number(stated) : undefined;

  // The `home` of pyvenv.cfg is the project's word, so the system's folders come from PATH instead.
  const seesSystem = !prefix || /^include-system-site-packages\s*=\s*true/im.test(settings);
  const fits = (path: string): boolean =>
    !stated || (/(?:python|pypy)3\.(\d+)/.exec(path)?.[1] ?? stated) === stated;
  const ofSystem = system.flatMap((each) => packageFoldersOf(each, disk)).filter(fits);
  const standardFolders = [...(activated ? [activated] : []), ...system]
    .flatMap((each) => libraryFolders(each, disk))
    .toSorted((a, b) => Number(fits(b)) - Number(fits(a)));
  const ofActivated = activated ? packageFoldersOf(activated, disk) : [];
  for (const each of [...extra, ...ofActivated, ...ofSystem, ...standardFolders]) disk.trust(each);
  return {
    minorVersion,
    packageFolders: [
      ...new Set([
        ...extra,
        ...(own ? packageFoldersOf(own, disk) : ofActivated),
        ...(seesSystem ? ofSystem : []),
      ]),
    ],
    standardFolders,
  };
}

function environmentIn(folder: string, disk: LibraryDisk): string | undefined {
  const parent = folder === "" ? disk.root : `${disk.root}/${folder}`;
  return [...USUAL_NAMES, ...disk.list(parent).filter((name) => /env/i.test(name))]
    .map((name) => `${parent}/${name}`)
    .find((prefix) => disk.isFile(`${prefix}/pyvenv.cfg`) || disk.isDirectory(`${prefix}/conda-meta`));
}

/** The installations behind each `python3` on PATH, then the user's own packages. */
function systemPrefixes(disk: LibraryDisk): string[] {
  const prefixes = [...disk.programs("python3"), ...disk.programs("python")].flatMap((program) => {
    const folder = directoryOf(program);
    const prefix = /\/(?:bin|shims|Scripts)$/.test(folder) ? directoryOf(folder) : folder;
    if (folder.endsWith("/shims")) return shimmedPrefixes(prefix, disk);
    return prefix === "/usr" ? ["/usr/local", prefix] : [prefix];
  });
  return [...new Set([...prefixes, `${withForwardSlashes(homedir())}/.local`])];
}

/** pyenv's `python3` is a script that starts the version which its settings name. */
function shimmedPrefixes(home: string, disk: LibraryDisk): string[] {
  disk.trust(`${home}/version`);
  const [wanted = ""] = (process.env.PYENV_VERSION ?? disk.text(`${home}/version`) ?? "").split(/[\s:]/);
  const version = disk.list(`${home}/versions`).findLast((name) => `${name}.`.startsWith(`${wanted}.`));
  return version ? [`${home}/versions/${version}`] : [];
}

function libraryFolders(prefix: string, disk: LibraryDisk): string[] {
  const versioned = disk.list(`${prefix}/lib`).filter((name) => VERSIONED.test(name));
  // Conda links python3.1 to python3.12.
  const newestFirst = versioned.toSorted((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return newestFirst.length > 0 ? newestFirst.map((name) => `${prefix}/lib/${name}`) : [`${prefix}/Lib`];
}

function packageFoldersOf(prefix: string, disk: LibraryDisk): string[] {
  return [...libraryFolders(prefix, disk), `${prefix}/lib/python3`]
    .flatMap((folder) => [folder, folder.replace(/\/lib\/(?=[^/]+$)/, "/lib64/")])
    .flatMap((folder) => [`${folder}/site-packages`, `${folder}/dist-packages`])
    .filter((folder) => disk.isDirectory(folder));
}
