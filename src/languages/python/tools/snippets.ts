import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../../../base/errors.ts";
import { findExecutable } from "../../../base/processes.ts";
import type { SnippetRules } from "../../../model/toolchain.ts";
import { INTERPRETERS, programFolders } from "./environment.ts";

// The prelude and the code are two files in one namespace, so a traceback counts the code's own lines.
const DRIVER = `
import json, os, sys, traceback, types

report_path, project, memory = sys.argv[1:]
sys.argv[:] = ["snippet.py"]
sys.path += [project, os.path.join(project, "src")]
try:
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
except (ImportError, ValueError, OSError):
    pass  # The parent watches the memory too.

main = types.ModuleType("__main__")
main.__file__ = os.path.abspath("snippet.py")
driver, sys.modules["__main__"] = sys.modules["__main__"], main
report = {}
try:
    for name in ("prelude.py", "snippet.py"):
        with open(name, encoding="utf-8") as source:
            code = compile(source.read(), name, "exec")
        exec(code, vars(main))
except SystemExit as error:
    if error.code:
        report.update(type="SystemExit", message=str(error.code))
    raise
except BaseException as error:
    report.update(type=type(error).__name__, message=str(error))
    traceback.print_exception(type(error), error, error.__traceback__.tb_next)
    sys.exit(1)
finally:
    report["names"] = sorted(str(name) for name in vars(main) if not str(name).startswith("__"))
    with open(report_path, "w") as target:
        json.dump(report, target)
`;

export const snippets: SnippetRules = {
  prepare({ code, prelude, projectRoot, folder, reportPath, memoryBytes }) {
    const python = findExecutable(INTERPRETERS, programFolders(projectRoot, ""));
    if (!python) throw new PleatError("UNSUPPORTED", "Python is not installed. Put python3 on the PATH.");
    writeFileSync(join(folder, "prelude.py"), prelude);
    writeFileSync(join(folder, "snippet.py"), code);
    const driver = join(folder, "_driver.py");
    writeFileSync(driver, DRIVER);
    return [python, "-B", "-u", "-X", "utf8", driver, reportPath, projectRoot, String(memoryBytes)];
  },
};
