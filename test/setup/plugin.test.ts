import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLIENTS } from "../../src/setup/clients.ts";
import { hookFilesOf } from "../../src/setup/plan.ts";
import { createSetup } from "./support.ts";

const text = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const json = (path: string) => JSON.parse(text(path));

test("the plugin gives Claude Code the server, hook and rules that init does", () => {
  const { cli, read } = createSetup();
  cli("init", "--client", "claude", "--hook");
  const [{ source }] = json(".claude-plugin/marketplace.json").plugins;
  expect(json(`${source}/.claude-plugin/plugin.json`)).toMatchObject(JSON.parse(read(".mcp.json")));
  expect(json(`${source}/hooks/hooks.json`)).toEqual(JSON.parse(read(".claude/settings.local.json")));
  const rules = read("CLAUDE.md")
    .replace(/<!--.*-->/g, "")
    .trim();
  expect(text(`${source}/skills/pleat/SKILL.md`).split("---\n")[2].trim()).toBe(rules);
});

test.each(["server.json", "plugin/.claude-plugin/plugin.json"])("%s has the package's version", (path) => {
  expect(json(path).version).toBe(json("package.json").version);
});

test.each(CLIENTS)("docs/clients.md names the files of $name", (client) => {
  const row = text("docs/clients.md")
    .split("\n")
    .find((line) => line.startsWith(`| \`${client.name}\``));
  const paths = [client.projectConfigs?.[0], client.rules?.path, hookFilesOf([client])[0]?.path];
  expect(row).toBeDefined();
  expect(paths.filter((path) => path && !row!.includes(path))).toEqual([]);
});
