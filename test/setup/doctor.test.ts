import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BINARY, scratchFolder, writeFiles } from "../support/project.ts";
import { createSetup } from "./support.ts";

function diagnosed({ status, stdout }) {
  const { checks } = JSON.parse(stdout);
  for (const check of checks) expect(Boolean(check.remedy), check.name).toBe(check.status !== "ok");
  return { exit: status, ...Object.fromEntries(checks.map(({ name, ...check }) => [name, check])) };
}

const ok = (detail = "") => ({ status: "ok", detail: expect.stringContaining(detail) });
const problem = (status, detail) => ({ status, detail: expect.stringContaining(detail) });

test("a fresh project only warns, and after init its index and clients are well", () => {
  const { cli } = createSetup();
  expect(diagnosed(cli("doctor", "--json"))).toMatchObject({
    exit: 0,
    node: ok(process.versions.node),
    sqlite: ok("FTS5"),
    parsers: ok("python"),
    git: ok(),
    index: problem("warning", "not built"),
    clients: problem("warning", "none"),
  });
  cli("init", "--client", "all", "--hook");
  const { stdout, status } = cli("doctor");
  expect(status).toBe(0);
  expect(stdout.match(/^ok +client: /gm)).toHaveLength(19);
  expect(stdout).toMatch(/^ok +index +\d+ files?, 1 symbol\n.*toolchain: python/m);
  expect(stdout.match(/^ok +hook /gm)).toHaveLength(10);
  expect(stdout).not.toContain("rules:");
});

test("registrations that cannot work, and missing rules, are named", () => {
  const other = scratchFolder();
  const servers = (command, ...args) => ({ mcpServers: { pleat: { command, args } } });
  const setup = createSetup({ ".cursor/mcp.json": JSON.stringify(servers("npx", "pleat", "serve")) });
  writeFiles(setup.home, {
    ".claude.json": JSON.stringify({
      projects: { [setup.root]: servers(process.execPath, join(other, "pleat.js"), "serve") },
    }),
    ".gemini/settings.json": JSON.stringify(servers(process.execPath, BINARY, "serve", "--project", other)),
    ".codex/config.toml": "[mcp_servers.pleat",
  });
  expect(diagnosed(setup.cli("doctor", "--json"))).toMatchObject({
    exit: 1,
    "client: claude": problem("failure", "not there"),
    "client: cursor": problem("failure", "npm"),
    "client: gemini": problem("warning", "another project"),
    "client: codex": problem("warning", "not valid TOML"),
    "rules: claude": problem("warning", "CLAUDE.md"),
  });
});

test("a wrong config and damaged databases are failures, and the index's remedy works", () => {
  const { cli, write, remove } = createSetup({ ".pleat/config.json": '{"langauges": []}' });
  expect(diagnosed(cli("doctor", "--json"))).toMatchObject({
    exit: 1,
    config: problem("failure", "languages"),
  });
  remove(".pleat/config.json");
  cli("index");
  write({ ".pleat/index.db": "rubbish".repeat(999), ".pleat/state.db": "rubbish".repeat(999) });
  expect(diagnosed(cli("doctor", "--json"))).toMatchObject({
    exit: 1,
    index: problem("failure", "damaged"),
    state: problem("failure", "damaged"),
  });
  remove(".pleat/state.db");
  cli("index", "--force");
  expect(diagnosed(cli("doctor", "--json"))).toMatchObject({ exit: 0, index: ok("1 symbol") });
});

test("an installation without a grammar or git, run from the home directory, says so", () => {
  const [copy, home] = [scratchFolder(), scratchFolder()];
  const filter = (path: string) => !/\bgo\.wasm|\.pyi$|\.d\.ts$/.test(path);
  cpSync(dirname(BINARY), join(copy, "dist"), { recursive: true, filter });
  cpSync(join(BINARY, "../../package.json"), join(copy, "package.json"));
  symlinkSync(realpathSync(join(BINARY, "../../node_modules")), join(copy, "node_modules"), "junction");
  const options = { cwd: home, env: { HOME: home, USERPROFILE: home, PATH: home } };
  expect(
    diagnosed(spawnSync(process.execPath, [join(copy, "dist/pleat.js"), "doctor", "--json"], options)),
  ).toMatchObject({
    exit: 1,
    parsers: ok("python"),
    "parser: go": problem("failure", "go.wasm"),
    git: problem("warning", "not found"),
    project: problem("warning", "none"),
  });
});

test.skipIf(process.platform === "win32")("the project's tools are found, and none is run", () => {
  const tool = '#!/bin/sh\necho > "$0.ran"\n';
  const files = {
    ".venv/pyvenv.cfg": "",
    ".venv/bin/python": tool,
    ".venv/bin/ruff": tool,
    ".venv/bin/mypy": tool,
  };
  const { cli, root } = createSetup(files);
  for (const path of Object.keys(files)) chmodSync(join(root, path), 0o755);
  cli("index");
  expect(diagnosed(cli("doctor", "--json"))["toolchain: python"]).toEqual(
    ok("lint by ruff; typecheck by mypy"),
  );
  expect(Object.keys(files).filter((path) => existsSync(join(root, `${path}.ran`)))).toEqual([]);
});
