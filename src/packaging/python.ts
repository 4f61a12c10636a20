import { parseToml, tableOf, textOf } from "../base/tables.ts";
import { type Ecosystem, type Entry, captured } from "./ecosystem.ts";

const RUNNERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm" };
const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];

export const python: Ecosystem = {
  manifest: /^(?:pyproject\.toml|setup\.py|manage\.py)$/,
  withoutMain: "python",
  scripts: {
    word: "main",
    isScript: (path, text) => path.endsWith(".py") && /^if __name__ *== *["']__main__["']/m.test(text),
  },
  read(manifest) {
    const { text } = manifest;
    const runner = Object.entries(RUNNERS).find(([file]) => manifest.hasAbove(file))?.[1];
    const run = runner ? [runner, "run"] : [];
    const usesPytest =
      ["pytest.ini", "conftest.py", "tests/conftest.py"].some((name) => manifest.has(name)) ||
      SETTINGS.some((name) => /\bpytest\b/.test(manifest.textOf(name)));
    const pytest = usesPytest ? [[...run, "pytest"]] : [];
    if (manifest.name === "manage.py")
      return { commands: usesPytest ? pytest : [[...run, "python", "manage.py", "test"]] };

    const fields = manifest.name === "setup.py" ? {} : tableOf(parseToml(text));
    const tools = tableOf(fields.tool);
    const [project, poetry] = [tableOf(fields.project), tableOf(tools.poetry)];
    const name =
      manifest.name === "setup.py"
        ? captured(text, /\bname\s*=\s*["']([^"']+)/g)[0]
        : textOf(project.name ?? poetry.name);
    const scripts = [
      ...[project.scripts, project["gui-scripts"], poetry.scripts].flatMap((table) =>
        Object.entries(tableOf(table)),
      ),
      ...[...text.matchAll(/["']([\w.-]+) *= *([\w.]+:[\w.]+)["']/g)].map(([, alias, target]) => [
        alias,
        target,
      ]),
    ];
    const programs = scripts.map(([alias, target]): Entry => {
      const [module = "", symbol] = (textOf(target) ?? "").split(":");
      return { kind: "program", path: module ? manifest.resolve(module, ".py") : undefined, symbol, alias };
    });
    const module = name?.toLowerCase().replace(/[-.]/g, "_");
    const specs = Object.values(tableOf(project.dependencies)).flatMap(
      (spec) => textOf(spec)?.match(/^[\w.-]+/) ?? [],
    );
    return {
      name,
      requires: [...specs, ...Object.keys(tableOf(poetry.dependencies))],
      entries: [
        ...programs,
        ...(module
          ? [
              {
                kind: "program",
                path: manifest.resolve(`${module}.__main__`, ".py"),
                alias: `python -m ${module}`,
              } as const,
            ]
          : []),
        ...(module ? [{ kind: "api", path: manifest.resolve(module, ".py"), alias: module } as const] : []),
      ],
      commands: [
        ...(fields["build-system"] ? [runner ? [runner, "build"] : ["python", "-m", "build"]] : []),
        ...pytest,
        ...(manifest.has("tox.ini") || tools.tox ? [["tox"]] : []),
        ...(tools.ruff ? [[...run, "ruff", "check"]] : []),
      ],
    };
  },
};
