import { ancestorsOf, childPath, directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import { scopeId } from "../../index/outline.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath, languageOfPath } from "../../languages/registry.ts";
import type { ProjectFiles } from "../../model/language.ts";
import type { Declaration, Ecosystem, Manifest } from "../../packaging/ecosystem.ts";
import { ECOSYSTEMS } from "../../packaging/registry.ts";
import { recordingFiles } from "../../semantics/host.ts";

export interface Declared extends Declaration {
  readonly manifest: string;
  readonly folder: string;
  readonly ecosystem: Ecosystem;
}

/** What each manifest of the project says. */
export function declarationsOf(view: IndexView): Declared[] {
  const files = recordingFiles(view.host, view.resolver.memo);
  const named = view.files.all.filter(isReadable).map(({ path }) => ({ path, name: fileNameOf(path) }));
  return ECOSYSTEMS.flatMap((ecosystem) =>
    named
      .filter(({ name }) => ecosystem.manifest.test(name))
      .map(({ path }) => ({
        ...ecosystem.read(manifestAt(view, files, path)),
        manifest: path,
        folder: directoryOf(path),
        ecosystem,
      })),
  );
}

function manifestAt(view: IndexView, files: ProjectFiles, path: string): Manifest {
  const folder = directoryOf(path);
  const find = (name: string): string | undefined => view.files.get(joinPath(folder, name) ?? "")?.path;
  const textOf = (name: string): string => {
    const file = view.files.get(childPath(folder, name));
    return file && isReadable(file) ? view.source(file.path).text.replace(/^\uFEFF|\r/g, "") : "";
  };
  return {
    name: fileNameOf(path),
    text: textOf(fileNameOf(path)),
    textOf,
    find,
    has: (name) => find(name) !== undefined || view.files.hasDirectory(childPath(folder, name)),
    hasAbove: (name) => ancestorsOf(path).some((each) => view.files.get(childPath(each, name))),
    resolve(specifier, extension) {
      const importer = childPath(folder, `importer${extension}`);
      const language = languageOfPath(importer);
      const module = language?.modules.resolve(specifier, importer, files);
      if (!language || module?.found !== "project") return undefined;
      // Of a package of several files, the one that bears its name.
      const paths = view.files
        .inScope(scopeId(language, module.scope))
        .map((file) => file.path)
        .filter((each) => !isTestPath(each));
      return paths.find((each) => fileNameOf(each) === fileNameOf(specifier) + extension) ?? paths[0];
    },
  };
}
