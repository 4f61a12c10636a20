// Builds after an install. For `npm install --global` from a folder or a git URL, npm runs this
// without having installed the tools of the build, so it installs them first.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(?:global|location|prefix|omit|dry_run)$/i.test(name),
  );
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts"], {
    env: Object.fromEntries(inherited),
    // What `npm pack` prints on stdout is read by programs.
    stdio: ["ignore", process.stderr, process.stderr],
  });
}
await import("./build.js");
