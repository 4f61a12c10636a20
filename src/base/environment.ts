/** Shells change these from one command to the next. */
const SHELL_STATE = new Set(["_", "PWD", "OLDPWD", "SHLVL"]);

/** What was worked out for one caller of a resident engine serves the next only if this is the same. */
export function environmentKey(): string {
  const names = Object.keys(process.env).filter((name) => !SHELL_STATE.has(name));
  return JSON.stringify(names.sort().map((name) => [name, process.env[name]]));
}
