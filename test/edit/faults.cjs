// Preloaded into the CLI. It counts the calls that change the disk once a journal entry is begun, and at
// the one numbered FAULT_STEP it kills the process or, with FAULT_CODE, fails the call.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { FAULT_STEP, FAULT_CODE } = process.env;
let step = -1;
let depth = 0;

for (const name of [
  "mkdirSync",
  "openSync",
  "writeFileSync",
  "fchmodSync",
  "fsyncSync",
  "renameSync",
  "unlinkSync",
]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (step < 0 && /journal|\.pleat-/.test(String(args[0])) && name !== "openSync") step = 0;
    const counts = step >= 0 && depth === 0 && (name !== "openSync" || args[1] === "wx");
    if (counts && ++step === Number(FAULT_STEP)) {
      if (name === "writeFileSync") real(args[0], args[1].subarray(0, 3));
      if (!FAULT_CODE) process.kill(process.pid, "SIGKILL");
      throw Object.assign(new Error(`${FAULT_CODE}: injected`), { code: FAULT_CODE, syscall: name });
    }
    depth++;
    try {
      return real(...args);
    } finally {
      depth--;
    }
  };
}
syncBuiltinESMExports();
