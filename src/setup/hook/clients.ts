// Where each client keeps its after-edit hook. Antigravity, goose, Hermes and Windsurf have such a hook too,
// but pass nothing that it prints to the agent.
import { HOOK_SECONDS, type HookFile, hookEntry, matching, pluginScript, shellScript } from "./files.ts";

const COPILOT_HOOKS = hookEntry(
  ".github/hooks/pleat.json",
  ["hooks", "PostToolUse"],
  (command) => ({ type: "command", matcher: "Edit|Write", command, timeout: HOOK_SECONDS }),
  { version: 1 },
);

export const HOOK_FILES: Readonly<Record<string, HookFile | undefined>> = {
  // A teammate without Pleat would see the hook fail after each edit, so it stays out of the shared settings.
  claude: hookEntry(
    ".claude/settings.local.json",
    ["hooks", "PostToolUse"],
    matching("Edit|MultiEdit|Write"),
  ),
  cursor: hookEntry(
    ".cursor/hooks.json",
    ["hooks", "postToolUse"],
    (command) => ({ matcher: "Write|Delete", command, timeout: HOOK_SECONDS }),
    { version: 1 },
  ),
  codex: hookEntry(".codex/hooks.json", ["hooks", "PostToolUse"], matching("apply_patch")),
  vscode: COPILOT_HOOKS,
  copilot: COPILOT_HOOKS,
  gemini: hookEntry(
    ".gemini/settings.json",
    ["hooks", "AfterTool"],
    matching("^(replace|write_file)$", HOOK_SECONDS * 1000),
  ),
  devin: hookEntry(".devin/hooks.v1.json", ["PostToolUse"], matching("^(edit|write|apply_patch)$")),
  kiro: hookEntry(
    ".kiro/hooks/pleat.json",
    ["hooks"],
    (command) => ({
      name: "pleat",
      trigger: "PostToolUse",
      matcher: "write|replace|append|delete",
      action: { type: "command", command },
      timeout: HOOK_SECONDS,
    }),
    { version: "v1" },
  ),
  cline: shellScript(".clinerules/hooks/PostToolUse"),
  opencode: pluginScript(
    ".opencode/plugins/pleat.js",
    `export const Pleat = async ({ directory }) => ({
  "tool.execute.after": async ({ tool, args }, result) => {
    const found = await findings(directory, tool, args);
    if (found) result.output += "\\n\\n" + found;
  },
});`,
  ),
  amp: pluginScript(
    ".amp/plugins/pleat.ts",
    `export default function (amp) {
  amp.on("tool.result", async ({ tool, input, status, output }) => {
    const found = status === "done" && (await findings(process.cwd(), tool, input));
    if (found) return { status, output: typeof output === "string" ? output + "\\n\\n" + found : { ...output, pleat: found } };
  });
}`,
  ),
};
