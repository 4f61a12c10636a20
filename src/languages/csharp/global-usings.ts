// The namespaces that every file of a project sees, as far as the usual places for them tell.
import { ancestorsOf, childPath, fileNameOf } from "../../base/paths.ts";
import type { ProjectFiles } from "../../model/language.ts";

const SHARED_PROPERTIES = "Directory.Build.props";
const USING = /^\uFEFF?global\s+using\s+(?:global::)?([\w.]+)\s*;|^\s*<Using\s+Include="([\w.]+)"\s*\/>/gm;

export function mayHoldGlobalUsings(path: string): boolean {
  const name = fileNameOf(path);
  return name === SHARED_PROPERTIES || /\.csproj$|(?:using|import|global)\w*\.cs$/i.test(name);
}

export function globalUsingsAt(path: string, files: ProjectFiles): readonly string[] {
  const folders = ancestorsOf(path);
  const home = folders.find((folder) =>
    files.remember(`csharp:project:${folder}`, () =>
      files.filesIn(folder).some((each) => each.endsWith(".csproj")),
    ),
  );
  if (home === undefined) return [];
  return files.remember(`csharp:usings:${home}`, () => {
    const shared = folders
      .slice(folders.indexOf(home))
      .map((folder) => childPath(folder, SHARED_PROPERTIES))
      .find((each) => files.hasFile(each));
    const own = [...files.filesIn(home), ...files.filesIn(childPath(home, "Properties"))];
    const names = [...own.filter(mayHoldGlobalUsings), ...(shared ? [shared] : [])].flatMap((each) =>
      [...(files.manifest(each) ?? "").matchAll(USING)].map(
        ([, written, included = ""]) => written ?? included,
      ),
    );
    return [...new Set(names)];
  });
}
