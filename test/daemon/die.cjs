// Preloaded everywhere. With DIE_AT="before NAME" or "after NAME", the resident engine dies at the rename to NAME.
const fs = require("node:fs");

const rename = fs.renameSync;
if (process.argv.includes("--resident"))
  fs.renameSync = (from, to) => {
    const [when, name] = (process.env.DIE_AT ?? "").split(" ");
    const dieIf = (now) => when === now && String(to).endsWith(name) && process.kill(process.pid, "SIGKILL");
    dieIf("before");
    rename(from, to);
    dieIf("after");
  };
