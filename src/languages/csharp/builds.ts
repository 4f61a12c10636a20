// What the project files of .NET say about the code that a build adds, and leaves out.
import { getOrCreate } from "../../base/collections.ts";
import { ancestorsOf, childPath, directoryOf, joinPath } from "../../base/paths.ts";
import type { CheckedProject } from "../../model/checks.ts";

/** Packages that generate no members, and keep their extension methods in namespaces of their own. */
const FAMILIAR_PACKAGE =
  /^(?:System\.(?!Interactive|Linq)|Microsoft\.(?!Windows|Maui|Orleans)|NETStandard|xunit|NUnit|MSTest|Moq|FakeItEasy|NSubstitute|Shouldly|(?:Fluent|Awesome)Assertions|coverlet|BenchmarkDotNet|Newtonsoft|Serilog|PolySharp|MinVer|Nerdbank|GitVersion|Verify|PublicApi|JetBrains|Nullable|IsExternalInit|ReportGenerator|GitHubActions)|Analyzer/i;
const OTHER_CODE =
  /OutputItemType\W+Analyzer|<(?:Analyzer|Protobuf|HintPath|Use(?:WPF|WinUI|Maui))\b|Sdk="(?!Microsoft\.NET\.Sdk(?:\.Web|\.Worker)?")|Paket/;
const ALWAYS_BUILT = /^(?:DEBUG|RELEASE|NET|NETCOREAPP|NET\w+_OR_GREATER)$/;

const verdicts = new WeakMap<CheckedProject, Map<string, boolean>>();

/** The folder of the file's project, or else the root. */
export function projectFolderOf(path: string, project: CheckedProject): string {
  return ancestorsOf(path).find((folder) => projectFilesIn(folder, project).length > 0) ?? "";
}

function projectFilesIn(folder: string, project: CheckedProject): string[] {
  return project.filesIn(folder).filter((each) => each.endsWith(".csproj"));
}

/** Whether the file is built with a package or a generator that may add anything. */
export function hasUnfamiliarParts(path: string, project: CheckedProject): boolean {
  const folder = projectFolderOf(path, project);
  return getOrCreate(
    getOrCreate(verdicts, project, () => new Map<string, boolean>()),
    folder,
    () => {
      const own = projectFilesIn(folder, project);
      // Any project may import a file of properties, but for those that hold for their folder alone.
      const shared = project.paths.filter(
        (each) =>
          /\.(?:props|targets)$/.test(each) &&
          (!/Directory\.\w+\.\w+$/.test(each) || path.startsWith(childPath(directoryOf(each), ""))),
      );
      const files = new Set([...own, ...shared]);
      for (const file of files) {
        const text = project.text(file);
        if (text === undefined || OTHER_CODE.test(text)) return true;
        for (const [, kind, name = ""] of text.matchAll(
          /(Package|Project)Reference\s[^>]*?Include="([^"]*)/g,
        )) {
          if (kind === "Project") files.add(joinPath(directoryOf(file), name.replaceAll("\\", "/")) ?? "");
          else if (!FAMILIAR_PACKAGE.test(name)) return true;
        }
      }
      return own.length === 0;
    },
  );
}

/** Whether the end of the text lies under a condition that no build of the project may meet, where code can rot. */
export function mayBeLeftOut(above: string, project: CheckedProject): boolean {
  const isDefined = (symbol: string): boolean =>
    project
      .filesMentioning(symbol)
      .some((each) => new RegExp(`<DefineConstants[^<]*\\b${symbol}\\b`).test(project.text(each) ?? ""));
  const isMet = (condition: string): boolean =>
    !/!\s*\(/.test(condition) &&
    [...condition.replace(/\/\/.*/, "").matchAll(/(!?)\s*(\w+)/g)].every(([, not, symbol = ""]) =>
      not
        ? !/^(?:NET|true$)/.test(symbol) && !isDefined(symbol)
        : ALWAYS_BUILT.test(symbol) || isDefined(symbol),
    );
  const conditions: string[] = [];
  for (const [, directive, condition = ""] of above.matchAll(/^\s*#\s*(if|elif|else|endif)\b(.*)/gm)) {
    if (directive !== "if") conditions.pop();
    if (directive !== "endif") conditions.push(directive === "if" ? condition : "!true");
  }
  return !conditions.every(isMet);
}
