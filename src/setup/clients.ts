// Every client that `init` knows, as data. The CLI's help reads this, so it imports no parser.
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { PleatError } from "../base/errors.ts";
import type { Fields } from "./formats/format.ts";
import type { RulesFile } from "./rules.ts";
import type { Place } from "./user-files.ts";

export interface Client {
  readonly name: string;
  readonly title: string;
  /** What shows that it is used: a program on the PATH, a path that starts with `~/`, or one in the project. */
  readonly signs: readonly string[];
  /** By default `AGENTS.md`. */
  readonly rules?: RulesFile;
  /** By default JSON, in which comments are allowed. */
  readonly format?: "toml" | "yaml";
  /** The table of servers in its config. By default `mcpServers`. */
  readonly key?: string;
  /** The first, unless a later one is there. */
  readonly projectConfigs?: readonly string[];
  /** The config for all of the user's projects, where it is one that we may write. */
  userConfig?(): Place;
  /** The placeholder for the open folder, where the client may start a server somewhere else. */
  readonly workspace?: string;
  /** Its user config serves all projects and has no such placeholder, so the entry must name one. */
  readonly isPinned?: boolean;
  /** How its entry spells a command. By default `{ command, args }`. */
  launch?(command: string, args: string[]): Fields;
  /** What its entry needs beside the command. */
  fields?(): Fields;
}

export const AGENTS_RULES: RulesFile = { path: "AGENTS.md", displaces: ["CLAUDE.md", ".cursorrules"] };

const ALWAYS_ON = "---\ntrigger: always_on\n---\n";
const ALWAYS_APPLY = "---\ndescription: Read and edit code with Pleat\nalwaysApply: true\n---\n";

export const CLAUDE: Client = {
  name: "claude",
  title: "Claude Code",
  signs: ["claude", "~/.claude", "~/.claude.json", "./.claude"],
  rules: { path: "CLAUDE.md", displaces: ["AGENTS.md"], hasImports: true },
  projectConfigs: [".mcp.json"],
};

export const CURSOR: Client = {
  name: "cursor",
  title: "Cursor",
  signs: ["cursor", "cursor-agent", "~/.cursor", "./.cursor", "./.cursorrules"],
  rules: { path: ".cursor/rules/pleat.mdc", frontMatter: ALWAYS_APPLY },
  projectConfigs: [".cursor/mcp.json"],
  userConfig: () => inHome(".cursor/mcp.json"),
  workspace: "${workspaceFolder}",
};

export const CLIENTS: readonly Client[] = [
  CLAUDE,
  CURSOR,
  {
    name: "codex",
    title: "Codex",
    signs: ["codex", "~/.codex", "./.codex"],
    format: "toml",
    key: "mcp_servers",
    projectConfigs: [".codex/config.toml"],
    userConfig: () => under("CODEX_HOME", "config.toml") ?? inHome(".codex/config.toml"),
  },
  {
    name: "vscode",
    title: "VS Code",
    signs: ["code", "~/.vscode", "./.vscode"],
    rules: { path: ".github/copilot-instructions.md" },
    key: "servers",
    projectConfigs: [".vscode/mcp.json"],
    fields: () => ({ type: "stdio" }),
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    signs: ["gemini", "~/.gemini", "./.gemini"],
    rules: { path: "GEMINI.md" },
    projectConfigs: [".gemini/settings.json"],
    userConfig: () => under("GEMINI_CLI_HOME", ".gemini/settings.json") ?? inHome(".gemini/settings.json"),
  },
  {
    name: "windsurf",
    title: "Windsurf",
    signs: ["windsurf", "~/.codeium/windsurf", "./.windsurf"],
    rules: { path: ".windsurf/rules/pleat.md", frontMatter: ALWAYS_ON },
    userConfig: () => inHome(".codeium/windsurf/mcp_config.json"),
    isPinned: true,
  },
  {
    name: "hermes",
    title: "Hermes",
    signs: ["~/.hermes"],
    format: "yaml",
    key: "mcp_servers",
    userConfig: () => under("HERMES_HOME", "config.yaml") ?? inHome(".hermes/config.yaml"),
    isPinned: true,
    // Hermes does not pass this on to its servers.
    fields: () => (process.env.HERMES_HOME ? { env: { HERMES_HOME: resolve(process.env.HERMES_HOME) } } : {}),
  },
  {
    name: "opencode",
    title: "opencode",
    signs: ["opencode", "~/.config/opencode", "./.opencode"],
    key: "mcp",
    projectConfigs: ["opencode.json", "opencode.jsonc"],
    launch: (command, args) => ({ command: [command, ...args] }),
    fields: () => ({ type: "local" }),
  },
  {
    name: "zed",
    title: "Zed",
    signs: ["zed", "~/.config/zed", "~/AppData/Roaming/Zed", "./.zed"],
    key: "context_servers",
    projectConfigs: [".zed/settings.json"],
  },
  {
    name: "copilot",
    title: "Copilot CLI",
    signs: ["copilot", "~/.copilot"],
    projectConfigs: [".github/mcp.json"],
    userConfig: () => under("COPILOT_HOME", "mcp-config.json") ?? inHome(".copilot/mcp-config.json"),
    fields: () => ({ type: "local", tools: ["*"] }),
  },
  {
    name: "antigravity",
    title: "Antigravity",
    signs: ["agy", "antigravity", "~/.gemini/antigravity", "~/.gemini/antigravity-cli"],
    rules: { path: ".agents/rules/pleat.md", frontMatter: ALWAYS_ON },
    projectConfigs: [".agents/mcp_config.json"],
    userConfig: () => inHome(".gemini/config/mcp_config.json"),
    isPinned: true,
  },
  {
    name: "devin",
    title: "Devin",
    signs: ["devin", "~/.config/devin", "./.devin"],
    projectConfigs: [".devin/mcp_config.json"],
  },
  {
    name: "cline",
    title: "Cline",
    signs: ["cline", "~/.cline", "./.clinerules"],
    userConfig: () =>
      fileNamedBy("CLINE_MCP_SETTINGS_PATH") ??
      under("CLINE_DATA_DIR", "settings/cline_mcp_settings.json") ??
      inHome(".cline/data/settings/cline_mcp_settings.json"),
    isPinned: true,
  },
  { name: "roo", title: "Roo Code", signs: ["~/.roo", "./.roo"], projectConfigs: [".roo/mcp.json"] },
  {
    name: "kiro",
    title: "Kiro",
    signs: ["kiro", "kiro-cli", "~/.kiro", "./.kiro"],
    projectConfigs: [".kiro/settings/mcp.json"],
  },
  {
    name: "amp",
    title: "Amp",
    signs: ["amp", "~/.config/amp", "./.amp"],
    key: "amp.mcpServers",
    projectConfigs: [".amp/settings.json", ".amp/settings.jsonc"],
  },
  {
    name: "junie",
    title: "Junie",
    signs: ["junie", "~/.junie", "./.junie"],
    projectConfigs: [".junie/mcp/mcp.json"],
  },
  {
    name: "goose",
    title: "goose",
    // A well-known tool for database migrations has the same name.
    signs: ["~/.config/goose", "./.goosehints"],
    format: "yaml",
    key: "extensions",
    userConfig: () =>
      (process.platform === "win32"
        ? under("APPDATA", "Block/goose/config/config.yaml")
        : under("XDG_CONFIG_HOME", "goose/config.yaml")) ?? inHome(".config/goose/config.yaml"),
    launch: (cmd, args) => ({ cmd, args }),
    fields: () => ({ name: "pleat", description: "Reads and edits code", type: "stdio", enabled: true }),
  },
  {
    name: "continue",
    title: "Continue",
    signs: ["~/.continue", "./.continue"],
    rules: { path: ".continue/rules/pleat.md", frontMatter: ALWAYS_APPLY },
    projectConfigs: [".continue/mcpServers/pleat.json"],
  },
];

export function rulesOf(client: Client): RulesFile {
  return client.rules ?? AGENTS_RULES;
}

export function serversKeyOf(client: Client): string {
  return client.key ?? "mcpServers";
}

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

/** In the folder that an environment variable names, if it is set. */
function under(variable: string, path: string): Place | undefined {
  const folder = process.env[variable];
  return folder ? { base: resolve(folder), path, isInProject: false } : undefined;
}

function fileNamedBy(variable: string): Place | undefined {
  const file = process.env[variable];
  return file ? { base: dirname(resolve(file)), path: basename(file), isInProject: false } : undefined;
}
