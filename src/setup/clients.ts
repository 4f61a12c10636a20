import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { PleatError } from "../base/errors.ts";
import type { ConfigFormat, Fields } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import type { RulesFile } from "./rules.ts";
import type { Place } from "./user-files.ts";

export interface Client {
  readonly name: string;
  readonly title: string;
  readonly rules: RulesFile;
  readonly format: ConfigFormat;
  /** The table of servers in its config. */
  readonly key: string;
  readonly projectConfig?: string;
  /** The config for all of the user's projects, where it is one that we may write. */
  userConfig?(): Place;
  /** The placeholder for the open folder, where the client may start a server somewhere else. */
  readonly workspace?: string;
  /** Its one config serves all projects and has no such placeholder, so the entry must name one. */
  readonly isPinned?: boolean;
  /** What its entry needs beside the command. */
  fields?(): Fields;
}

export const AGENTS_RULES: RulesFile = { path: "AGENTS.md", displaces: ["CLAUDE.md", ".cursorrules"] };

export const CLAUDE: Client = {
  name: "claude",
  title: "Claude Code",
  rules: { path: "CLAUDE.md", displaces: ["AGENTS.md"], hasImports: true },
  format: json,
  key: "mcpServers",
  projectConfig: ".mcp.json",
};

export const CURSOR: Client = {
  name: "cursor",
  title: "Cursor",
  rules: {
    path: ".cursor/rules/pleat.mdc",
    frontMatter: "---\ndescription: Read and edit code with Pleat\nalwaysApply: true\n---\n",
  },
  format: json,
  key: "mcpServers",
  projectConfig: ".cursor/mcp.json",
  userConfig: () => inHome(".cursor/mcp.json"),
  workspace: "${workspaceFolder}",
};

export const CLIENTS: readonly Client[] = [
  CLAUDE,
  CURSOR,
  {
    name: "codex",
    title: "Codex",
    rules: AGENTS_RULES,
    format: toml,
    key: "mcp_servers",
    projectConfig: ".codex/config.toml",
    userConfig: () => inOwnHome(process.env.CODEX_HOME, ".codex", "config.toml"),
  },
  {
    name: "vscode",
    title: "VS Code",
    rules: { path: ".github/copilot-instructions.md" },
    format: json,
    key: "servers",
    projectConfig: ".vscode/mcp.json",
    fields: () => ({ type: "stdio" }),
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    rules: { path: "GEMINI.md" },
    format: json,
    key: "mcpServers",
    projectConfig: ".gemini/settings.json",
    userConfig: () => inOwnHome(process.env.GEMINI_CLI_HOME, "", ".gemini/settings.json"),
  },
  {
    name: "windsurf",
    title: "Windsurf",
    rules: { path: ".windsurf/rules/pleat.md", frontMatter: "---\ntrigger: always_on\n---\n" },
    format: json,
    key: "mcpServers",
    userConfig: () => inHome(".codeium/windsurf/mcp_config.json"),
    isPinned: true,
  },
  {
    name: "hermes",
    title: "Hermes",
    rules: AGENTS_RULES,
    format: yaml,
    key: "mcp_servers",
    userConfig: () => inOwnHome(process.env.HERMES_HOME, ".hermes", "config.yaml"),
    isPinned: true,
    // Hermes does not pass this on to its servers.
    fields: () => (process.env.HERMES_HOME ? { env: { HERMES_HOME: resolve(process.env.HERMES_HOME) } } : {}),
  },
];

/** Takes names and titles, in comma lists too: `claude`, `claude-code`, `"VS Code"`, `all`. */
export function clientsNamed(lists: readonly string[]): Client[] {
  const named = lists
    .flatMap((list) => list.split(","))
    .flatMap((given) => {
      const found = CLIENTS.filter(({ name, title }) =>
        ["all", name, letters(title)].includes(letters(given)),
      );
      if (found.length > 0) return found;
      const names = CLIENTS.map(({ name }) => name).join(", ");
      throw new PleatError("INVALID_INPUT", `Unknown client "${given}". Choose from ${names}, or all.`);
    });
  return [...new Set(named)];
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

export function inHome(path: string): Place {
  return { base: homedir(), path, isInProject: false };
}

function inOwnHome(variable: string | undefined, usual: string, file: string): Place {
  return variable ? { base: resolve(variable), path: file, isInProject: false } : inHome(join(usual, file));
}
