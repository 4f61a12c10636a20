import { ancestorsOf, directoryOf } from "../../../base/paths.ts";
import type { TestRules } from "../../../model/testing.ts";
import type { ToolOutcome } from "../../../model/toolchain.ts";
import { asArgument, counted, failedTest, sumOf, testedPackages } from "../../../syntax/tool-output.ts";

export const testRules: TestRules = {
  holdsTests: (_, declaresTests) => declaresTests(),
  isSettings: (fileName) => /\.(?:csproj|slnx?|props|targets|runsettings)$|^global\.json$/.test(fileName),
  implicitNames:
    /^(?:ToString|Equals|GetHashCode|CompareTo|Dispose(?:Async)?|GetEnumerator|GetAwaiter|Deconstruct|this|operator.*)$/,
  dynamicUse: /\.Get(?:Method|Propert(?:y|ie)|Field|ExportedType)s?\(|\.GetTypes\(|\bActivator\.|\bdynamic\b/,
  commands(project, selected) {
    const projects = new Map(
      [...project.files].filter((path) => path.endsWith(".csproj")).map((path) => [directoryOf(path), path]),
    );
    return testedPackages(selected, (path) =>
      ancestorsOf(path).find((folder) => projects.has(folder)),
    ).flatMap((tested) => {
      const manifest = projects.get(tested.directory);
      if (manifest === undefined) return [];
      // A class need not be named after its file. The names are identifiers, so they hold no operator of the filter.
      const declared = tested.selected.flatMap((path) => [
        ...project.textOf(path).matchAll(/^[\w \t]*\bclass (\w+)/gm),
      ]);
      const filter = [...new Set(declared.map(([, name]) => `FullyQualifiedName~${name}`))].join("|");
      const chosen = filter && tested.paths.length === tested.selected.length ? ["--filter", filter] : [];
      return {
        tool: "dotnet test",
        directory: "",
        argv: ["dotnet", "test", asArgument("", manifest), ...chosen],
        read,
      };
    });
  },
  failuresIn: (log) => [...read(log).failures],
};

function read(output: string): ToolOutcome {
  const failures = [
    ...output.matchAll(
      /^ +Failed (.+) \[[^\]\n]*\]\n((?:(?! +(?:Failed|Passed|Skipped) |Failed! |Test Run ).*\n)*)/gm,
    ),
  ].map(([text, name = "", body = ""]) =>
    failedTest(
      name,
      text,
      /Error Message:\n([^]*?)(?:^ +Stack Trace:|$(?![^]))/m.exec(body)?.[1]?.split("\n") ?? [],
    ),
  );
  const totals = output.match(/^(?:Passed|Failed)! +- .*|^ +(?:Passed|Failed): \d+$/gm)?.join() ?? "";
  return counted(failures, sumOf(totals, /Failed: +(\d+)/g), sumOf(totals, /Passed: +(\d+)/g));
}
