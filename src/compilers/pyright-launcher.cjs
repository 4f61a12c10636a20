// Starts pyright's language server without a way to start other programs. It would run whichever Python
// the PATH or the project names, in the project's folder, to learn where libraries are. Pleat tells it instead.
const childProcess = require("node:child_process");

function refuse() {
  throw new Error("Pleat runs no interpreter");
}

for (const name of ["exec", "execFile", "execSync", "fork", "spawn", "spawnSync"])
  childProcess[name] = refuse;
childProcess.execFileSync = (_, args) =>
  args.at(-1).includes("prefix=") ? `{"path":${process.env.PLEAT_PYTHON_PATH},"prefix":""}` : refuse();

global["__rootDirectory"] = `${__dirname}/`;
require("./pyright-langserver.js");
