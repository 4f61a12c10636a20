import { readFileSync, readdirSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import {
  type Files,
  createProject,
  pathWithPleat,
  runCli,
  scratchFolder,
  writeFiles,
} from "../support/project.ts";

export const CODE = { "calc.py": "def add(a, b):\n    return a + b\n" };

/** A project and a scratch home directory, which is the only one that its CLI knows. */
export function createSetup(files: Record<string, string | Uint8Array> = {}, homeFiles: Files = {}, root?) {
  const project = createProject({ ...CODE, ...files }, root);
  const home = scratchFolder();
  writeFiles(home, homeFiles);
  const env = {
    HOME: home,
    USERPROFILE: home,
    CODEX_HOME: "",
    HERMES_HOME: "",
    CLAUDE_CONFIG_DIR: "",
    GEMINI_CLI_HOME: "",
    COPILOT_HOME: "",
    CLINE_DATA_DIR: "",
    CLINE_MCP_SETTINGS_PATH: "",
    XDG_CONFIG_HOME: "",
    APPDATA: "",
    PATH: pathWithPleat(),
  };
  // `init` looks on the PATH for clients, and must not find this machine's.
  const ownPath = { PATH: env.PATH.split(delimiter)[0] };
  const run = (args: string[], moreEnv = {}) =>
    runCli(args, { cwd: project.root, env: { ...env, ...(args[0] === "init" && ownPath), ...moreEnv } });
  return {
    ...project,
    home,
    run,
    cli: (...args: string[]) => run(args),
    readHome: (path: string) => readFileSync(join(home, path), "utf8"),
    /** Every file and folder of both, by name. */
    listing: () =>
      [project.root, home].map((folder) =>
        readdirSync(folder, { recursive: true, encoding: "utf8" })
          .filter((path) => !path.startsWith(".pleat"))
          .toSorted(),
      ),
    /** Every file of both, but for Pleat's own state. */
    snapshot: () => ({ project: filesIn(project.root), home: filesIn(home) }),
  };
}

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"))
    .filter((path) => !path.startsWith(".pleat/"));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}
