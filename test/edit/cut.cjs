// Preloaded into the CLI. It sends itself CUT_SIGNAL just before the file CUT_AT is replaced.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const rename = fs.renameSync;
fs.renameSync = (from, to) => {
  if (String(to).endsWith(process.env.CUT_AT)) process.kill(process.pid, process.env.CUT_SIGNAL);
  return rename(from, to);
};
syncBuiltinESMExports();
