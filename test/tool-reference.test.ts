import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REFERENCE_PATH, toolReference } from "../scripts/tool-reference.ts";
import { runCli } from "./support/project.ts";

const written = readFileSync(REFERENCE_PATH, "utf8").replaceAll("\r\n", "\n");

test("docs/tools.md is what the definitions give", async () => {
  expect(written, "Run: npm run docs:tools").toBe(await toolReference());
});

test("it has every command that the help lists", () => {
  const help = runCli(["--help"]).stdout.split("Commands:")[1];
  const verbs = [...help.matchAll(/^ {2}([a-z-]+)/gm)]
    .map(([, verb]) => verb)
    .filter((verb) => verb !== "help");
  expect([...written.matchAll(/^### pleat (\S+)/gm)].map(([, verb]) => verb).sort()).toEqual(verbs.sort());
});
