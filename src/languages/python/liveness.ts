import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../../base/paths.ts";
import { identifiersIn } from "../../base/words.ts";
import {
  CERTAIN,
  PUBLIC,
  type LivenessRules,
  type SurveyedProject,
  type SurveyedSymbol,
  type SymbolSetting,
  type Use,
  likely,
  possible,
} from "../../model/liveness.ts";
import { isDunder } from "./names.ts";
import { isPublicName } from "./spelling.ts";

/** These wrap what they decorate, and register it nowhere. */
const PLAIN_DECORATOR =
  /(?:^|\.)(?:staticmethod|classmethod|property|cached_property|setter|getter|deleter|abstractmethod|overload|final|dataclass|total_ordering|wraps|cache|lru_cache|contextmanager|asynccontextmanager)$/;
/** Files that a tool or framework reads by their names. */
const CONVENTIONAL_FILE =
  /\.pyi$|(?:^|\/)(?:conf|conftest|noxfile|fabfile|wsgi|asgi|\w*settings|gunicorn\.conf|sitecustomize)\.py$|(?:^|\/)(?:settings|migrations|alembic|management\/commands)\//;
const CONVENTIONAL_NAME =
  /^(?:__\w+__|_|main|app|application|create_app|make_app|lambda_handler|urlpatterns|app_name|default_app_config|handler[45]0\d|pytest_\w+|(?:un)?load_ipython_extension|load_tests)$/;
const PROTOCOL_METHOD =
  /^(?:_\w+_|read|readline|readinto|write|flush|close|seek|tell|fileno|isatty|keys|items|find_spec|exec_module|create_module|process_(?:view|exception|request|response|item))$/;

const IMPORTABLE = possible("it is public in a package that others can import");

export const liveness: LivenessRules = {
  isPublicName,
  isSealed: ({ name }) => name.startsWith("__") && !isDunder(name),
  plainBases: /(?:^|\.)(?:object|ABC|Generic|Protocol|NamedTuple|TypedDict|Exception|[A-Z][a-z]+Error)$/,

  survey(project) {
    const isImportable = importableTest(project);
    const named = namedInPassing(project);
    return {
      useOfExports({ path, module }) {
        if (project.isClosed) return undefined;
        if (module.wildcardNames || fileNameOf(path) === "__init__.py")
          return isImportable(path) ? PUBLIC : CERTAIN;
        return isImportable(path) ? IMPORTABLE : undefined;
      },
      useOfFile({ path }, text) {
        if (CONVENTIONAL_FILE.test(path)) return CERTAIN;
        return /(?<![\w.])(?:globals\(\)|vars\(\)|eval\(|sys\.modules\[__name__\])/.test(text)
          ? likely("its module looks names up at run time")
          : undefined;
      },
      useOfSymbol(symbol, setting) {
        if (!setting.isMember && named.has(symbol.name)) return CERTAIN;
        // People import what `__all__` leaves out, too.
        const isReachable = !project.isClosed && !setting.isMember && !symbol.name.startsWith("_");
        return (
          useOfSymbol(symbol, setting) ??
          (isReachable && isImportable(symbol.file.path) ? IMPORTABLE : undefined)
        );
      },
    };
  },
};

function useOfSymbol(
  { name, kind }: SurveyedSymbol,
  { isMember, decorators, ancestry }: SymbolSetting,
): Use | undefined {
  if (decorators.some((decorator) => !PLAIN_DECORATOR.test(decorator))) return CERTAIN;
  if (isMember) return PROTOCOL_METHOD.test(name) ? CERTAIN : undefined;
  if (CONVENTIONAL_NAME.test(name)) return CERTAIN;
  if (ancestry === "library") return likely("the library that it extends may find it");
  if (ancestry === "project") return possible("it may be found through its base");
  const isSetting = (kind === "variable" || kind === "constant") && !name.startsWith("_");
  return isSetting ? possible("it may be a setting that is read by name") : undefined;
}

/** The names in type comments, and those that a package imports only to offer them, whatever its `__all__` says. */
function namedInPassing(project: SurveyedProject): Set<string> {
  const names = project.outlines.flatMap(({ path, imports }) => {
    const text = project.textOf(path) ?? "";
    const types = text.match(/(?<=#\s*type:)(?!\s*ignore\b)[^#\n]*/g) ?? [];
    const isOffered = (name: string): boolean => !name.startsWith("_") && text.split(name).length === 2;
    const offers = !project.isClosed && fileNameOf(path) === "__init__.py" ? imports : [];
    return [...types.flatMap(identifiersIn), ...offers.flatMap(({ name }) => name ?? []).filter(isOffered)];
  });
  return new Set(names);
}

/** In a project that is packaged, or is nothing but packages, any public module is an interface. */
function importableTest(project: SurveyedProject): (path: string) => boolean {
  const { files, outlines } = project;
  const isPackaged = (folder: string): boolean =>
    files.hasFile(childPath(folder, "setup.py")) ||
    /^\[(?:build-system|project|tool\.poetry)\]/m.test(
      project.textOf(childPath(folder, "pyproject.toml")) ?? "",
    );
  const isInPackage = (path: string): boolean =>
    ancestorsOf(path).some((folder) => files.hasFile(childPath(folder, "__init__.py")));
  const hasScripts = outlines.some(
    ({ path }) => !isInPackage(path) && !directoryOf(path).includes("/") && !/test|docs?\//.test(path),
  );
  return (path) =>
    !/(?:^|\/)_(?!_init__)/.test(path) &&
    (ancestorsOf(path).some(isPackaged) || (!hasScripts && isInPackage(path)));
}
