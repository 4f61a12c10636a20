import { directoryOf, fileNameOf } from "../../base/paths.ts";
import { findExecutable } from "../../base/processes.ts";
import { buildToolchain } from "../../syntax/build-tool.ts";

const MANIFEST = /\.(?:slnx?|csproj)$/;

export const toolchain = buildToolchain(["obj"], {
  name: "dotnet",
  manifest: MANIFEST,
  command({ files }, directory, verb) {
    const program = findExecutable(["dotnet"]);
    // It refuses to choose where a folder has several.
    const here = files
      .filter((path) => directoryOf(path) === directory && MANIFEST.test(path))
      .map(fileNameOf);
    const chosen = here.find((name) => !name.endsWith("proj")) ?? here[0];
    return program === undefined ? undefined : [program, verb, `./${chosen}`];
  },
  compile: ["build", "--nologo"],
  test: ["test", "--nologo"],
  // Its build servers would outlive the copy.
  env: {
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_CLI_UI_LANGUAGE: "en",
    MSBUILDDISABLENODEREUSE: "1",
    UseSharedCompilation: "false",
  },
  errors: /^ *(\S.*?)\(\d+,\d+\): error ((?!TS\d)\w+: .*?)(?= \[[^[]*\]\r?$|\r?$)/gm,
  failedTests: /^ *Failed (\S.*?) \[[^\]]*\](?:\r?\n +(?!Failed ).+){0,5}/gm,
  ranTests: /\b(?:Passed|succeeded): +[1-9]/,
});
