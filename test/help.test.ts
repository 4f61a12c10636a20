import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { findExecutable } from "../src/base/processes.ts";
import { ALL_OPERATIONS } from "../src/operations/registry.ts";
import { runCli, scratchFolder } from "./support/project.ts";

const verbs = [...runCli(["--help"]).stdout.matchAll(/^ {2}(?!help)([a-z][a-z-]*) /gm)].map(
  ([, verb]) => verb,
);

test.each(verbs)("pleat %s --help explains every flag and argument, and lists its choices", (verb) => {
  const help = runCli([verb, "--help"]).stdout.replace(/\n {3,}/g, " ");
  const rows = help.split("\nExample:")[0].match(/^ {2}\S.*/gm)!;
  // A default or a list of choices is no explanation.
  expect(rows.filter((row) => !/\S {2,}(?!default|may be repeated)\w/.test(row))).toEqual([]);

  const input = ALL_OPERATIONS.find(({ name }) => name === verb)?.input ?? z.object({});
  const { properties = {} } = z.toJSONSchema(input, { io: "input" });
  const fields = Object.values(properties) as { enum?: string[] }[];
  for (const { enum: choices } of fields.filter((field) => field.enum))
    expect(help).toContain(`choices: "${choices!.join('", "')}"`);
  for (const [, name] of help.split("\n")[0].matchAll(/\[(?!options)([a-z]+)/g))
    expect(rows).toContainEqual(expect.stringMatching(`^  ${name} `));
});

const BASH_STYLE = `COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pleat; printf '%s\\n' "\${COMPREPLY[@]}"`;
const ASK = {
  bash: (words: string[]) => ["-c", `source ./script; ${BASH_STYLE}`, "-", ...words],
  // Its `compgen` calls a function as the completion system does.
  zsh: (words: string[]) => [
    "-fc",
    `source ./script; words=("$@"); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); print -l -- \${(M)$(compgen -F _pleat):#$words[-1]*}`,
    "-",
    ...words,
  ],
  fish: (words: string[]) => ["-c", `source ./script; complete -C '${words.join(" ")}' | cut -f1`],
};

for (const [shell, ask] of Object.entries(ASK)) {
  // Windows' own bash.exe starts a Linux machine.
  test.skipIf(process.platform === "win32" || !findExecutable([shell]))(
    `completions work in ${shell}`,
    () => {
      const cwd = scratchFolder();
      writeFileSync(join(cwd, "script"), runCli(["completions", shell]).stdout);
      const offered = (line: string) => {
        const env = { PATH: process.env.PATH, HOME: cwd };
        const { stdout, stderr } = spawnSync(shell, ask(line.split(" ")), { cwd, env, encoding: "utf8" });
        expect(stderr).toBe("");
        return stdout.split("\n").filter(Boolean).toSorted();
      };
      expect(offered("pleat ")).toEqual(expect.arrayContaining(verbs));
      expect(offered("pleat exp")).toEqual(["expand", "expand-and-patch"]);
      expect(offered("pleat refs check --dep")).toEqual(["--depth"]);
      expect(offered("pleat context --mode ")).toEqual(["aggressive", "balanced", "safe"]);
      expect(offered("pleat init --client cu")).toEqual(["cursor"]);
      expect(offered("pleat artifact pu")).toEqual(["put"]);
      expect(offered("pleat proxy --la")).toEqual(["--lazy"]);
    },
  );
}
