// The two ways in which a client is told to run the hook: an entry in its settings, or a file of our own.
import { isDeepStrictEqual } from "node:util";
import { type Fields, isFields, valueAt } from "../formats/format.ts";
import { insertJson, json, removeJson } from "../formats/json.ts";
import { EDITING_TOOL } from "./events.ts";

export interface HookFile {
  readonly path: string;
  readonly isExecutable?: boolean;
  add(text: string, command: string): string;
  remove(text: string): string;
  /** The commands of ours that it holds. */
  commandsIn(text: string): string[];
}

export const HOOK_SECONDS = 60;

const OUR_COMMAND = /^pleat hook\b|[\\/]pleat\.js["']? hook --project /;

/** An item in the list at `keys`. `required` is what the client wants at the top of the file. */
export function hookEntry(
  path: string,
  keys: readonly string[],
  entry: (command: string) => Fields,
  required: Fields = {},
): HookFile {
  const without = (text: string): string =>
    hooksAt(text, keys).reduceRight((rest, { at }) => removeJson(rest, at), text);
  const commandsIn = (text: string): string[] => hooksAt(text, keys).map(({ command }) => command);
  return {
    path,
    commandsIn,
    add(text, command) {
      if (commandsIn(text).includes(command)) return text;
      const missing = Object.entries(required).filter(([key]) => !(key in json.parse(text)));
      const ready = missing.reduce((rest, [key, value]) => insertJson(rest, [key], value), without(text));
      return insertJson(ready, [...keys, -1], entry(command));
    },
    remove(text) {
      const rest = without(text);
      if (rest === text || !isDeepStrictEqual({ ...json.parse(rest) }, required)) return rest;
      return Object.keys(required).reduce((less, key) => removeJson(less, [key]), rest);
    },
  };
}

/** Claude Code's form of an entry, which several clients have taken up. */
export function matching(matcher: string, timeout = HOOK_SECONDS): (command: string) => Fields {
  return (command) => ({ matcher, hooks: [{ type: "command", command, timeout }] });
}

function hooksAt(text: string, keys: readonly string[]): { command: string; at: (string | number)[] }[] {
  const list = valueAt(json.parse(text), keys);
  return (Array.isArray(list) ? list : []).flatMap((item: unknown, at) => {
    const hooks: unknown[] = isFields(item) && Array.isArray(item.hooks) ? item.hooks : [item];
    return hooks.flatMap((hook, index) => {
      const command = valueAt(hook, ["command"]) ?? valueAt(hook, ["action", "command"]);
      if (typeof command !== "string" || !OUR_COMMAND.test(command)) return [];
      return { command, at: hooks.length === 1 ? [...keys, at] : [...keys, at, "hooks", index] };
    });
  });
}

const MARK = "`pleat init --hook` rewrites this file.";

/** A script, which `write` must give the mark in a comment. */
function hookScript(path: string, write: (command: string) => string): HookFile {
  return {
    path,
    commandsIn: (text) => (text.includes(MARK) ? (/pleat hook(?: --project \.)?/.exec(text) ?? []) : []),
    add(text, command) {
      if (text !== "" && !text.includes(MARK))
        throw new Error(`it is a script of yours; have it run ${command}`);
      return text.replaceAll("\r\n", "\n") === write(command) ? text : write(command);
    },
    remove: (text) => (text.includes(MARK) ? "" : text),
  };
}

export function shellScript(path: string): HookFile {
  return { ...hookScript(path, (command) => `#!/bin/sh\n# ${MARK}\nexec ${command}\n`), isExecutable: true };
}

/** For a client whose hooks are JavaScript. `body` may call `findings`, which gives a text or undefined. */
export function pluginScript(path: string, body: string): HookFile {
  return hookScript(
    path,
    (command) => `// ${MARK}
// @ts-nocheck
import { exec } from "node:child_process";

async function findings(cwd, tool_name, tool_input) {
  if (!${EDITING_TOOL}.test(tool_name)) return undefined;
  const output = await new Promise((resolve) => {
    const { stdin } = exec(${JSON.stringify(command)}, { cwd, timeout: ${HOOK_SECONDS * 1000} }, (_, stdout) => resolve(stdout));
    stdin.on("error", () => resolve("")).end(JSON.stringify({ cwd, tool_name, tool_input }));
  });
  return output.startsWith("{") ? JSON.parse(output).hookSpecificOutput.additionalContext : undefined;
}

${body}
`,
  );
}
