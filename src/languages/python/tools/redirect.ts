import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { childPath, directoryOf, fileNameOf } from "../../../base/paths.ts";
import type { ScratchPlaces } from "../../../model/toolchain.ts";

export const MANIFESTS = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "pytest.ini",
  "tox.ini",
  "requirements.txt",
];

// Editable installs reach the original through .pth files and import hooks, which PYTHONPATH does not
// outrank in every case. Python loads this module after them, in child processes too.
const SITE_CUSTOMIZE = `
import importlib.machinery, importlib.util, json, os, sys

original, copy, import_roots = json.loads(os.environ["PLEAT_PYTHON_REDIRECT"])
environment = os.path.join(os.path.realpath(sys.prefix), "")

def moved(path):
    real = os.path.join(os.path.realpath(path), "")
    if not os.path.isabs(path) or not real.startswith(os.path.join(original, "")):
        return path
    if real.startswith(environment) and environment.startswith(os.path.join(original, "")):
        return path
    return os.path.normpath(os.path.join(copy, real[len(original) + 1:]))

class Redirected:
    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if spec is None or not spec.has_location or moved(spec.origin) == spec.origin:
            return spec
        origin = moved(spec.origin)
        return importlib.util.spec_from_file_location(name, origin) if os.path.exists(origin) else None

class RedirectedHook:
    def __init__(self, hook):
        self.hook = hook

    def __call__(self, entry):
        return NamespaceFinder(self.hook(entry))

class NamespaceFinder(Redirected):
    def find_spec(self, name, target=None):
        spec = self.finder.find_spec(name, target)
        if spec is not None and spec.submodule_search_locations:
            spec.submodule_search_locations = [moved(path) for path in spec.submodule_search_locations]
        return spec

def is_editable(hook):
    return "editable" in (getattr(hook, "__module__", None) or "")

here = os.path.dirname(os.path.abspath(__file__))
paths = [moved(path) for path in sys.path if path != here]
installed = [at for at, path in enumerate(paths) if os.path.basename(path) in ("site-packages", "dist-packages")]
at = min(installed + [len(paths)])
sys.path[:] = paths[:at] + [path for path in import_roots if path not in paths[:at]] + paths[at:]
sys.meta_path[:] = [Redirected(finder) if is_editable(finder) else finder for finder in sys.meta_path]
sys.path_hooks[:] = [RedirectedHook(hook) if is_editable(hook) else hook for hook in sys.path_hooks]
for entry in [entry for entry in sys.path_importer_cache if "__editable__" in entry]:
    del sys.path_importer_cache[entry]

shadowed = importlib.machinery.PathFinder.find_spec("sitecustomize")
if shadowed is not None:
    shadowed.loader.exec_module(importlib.util.module_from_spec(shadowed))
`;

export function redirect(
  { original, root, helpers, files }: ScratchPlaces,
  env: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const folder = join(helpers, "python");
  mkdirSync(folder);
  writeFileSync(join(folder, "sitecustomize.py"), SITE_CUSTOMIZE);
  return {
    PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter),
    PLEAT_PYTHON_REDIRECT: JSON.stringify([
      original,
      root,
      importRoots(files).map((path) => join(root, path)),
    ]),
    // The virtual environment is linked, so bytecode written there would land in the original.
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONIOENCODING: "utf-8",
  };
}

/** These go before site-packages, which may hold an installed release of the project. */
function importRoots(files: readonly string[]): string[] {
  const projects = files
    .filter((path) => /^(?:pyproject\.toml|setup\.py)$/.test(fileNameOf(path)))
    .filter((path) => !/(?:^|\/)(?:tests?|examples?|fixtures|docs)\//.test(path))
    .map(directoryOf);
  return [...new Set(["", ...projects])].map((project) => {
    const source = childPath(project, "src");
    const isSourceLayout =
      files.some((path) => path.startsWith(`${source}/`) && path.endsWith(".py")) &&
      !files.includes(`${source}/__init__.py`);
    return isSourceLayout ? source : project;
  });
}
