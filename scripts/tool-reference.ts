// Writes docs/tools.md from the definitions. Run it with: npm run docs:tools
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { format } from "oxfmt";
import * as z from "zod";
import { meaningOf } from "../src/cli/help.ts";
import { addOperation } from "../src/cli/operation-command.ts";
import { addServe } from "../src/cli/serve-command.ts";
import { addSetupCommands } from "../src/cli/setup-commands.ts";
import { addStop } from "../src/cli/stop-command.ts";
import type { Host } from "../src/compat/tool.ts";
import { FOREIGN_TOOLSETS } from "../src/compat/toolsets.ts";
import { coreTools } from "../src/mcp/core-tools.ts";
import type { Operation } from "../src/operations/operation.ts";
import { ALL_OPERATIONS } from "../src/operations/registry.ts";

interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

const at = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const REFERENCE_PATH = at("docs/tools.md");

const COMMON_FLAGS = new Set(["--project", "--json"]);
const SECTIONS = { salc: "salc", shrinker: "code-shrinker", honest: "repograph-honest" };
const EFFECTS = {
  read: "Only reads.",
  keep: "Changes only the server's own state.",
  write: "Changes or removes data.",
  execute: "Runs code.",
};
const NO_HOST: Host = {
  allowedRoots: [],
  project() {
    throw new Error("The reference calls no tool.");
  },
};

export async function toolReference(): Promise<string> {
  const core = coreTools(() => NO_HOST.project(), true).map(({ name }) => name);
  const blocks = [
    "# Tool reference",
    "Generated from the definitions by `npm run docs:tools`; do not edit it by hand.",
    "## Commands",
    "Every command but `proxy` and `completions` also takes `--project <path>` and `--json`. Exit status: 0 done; 1 rejected, not found, or findings; 2 wrong usage.",
    "A field is the argument's name in the library and, for a core tool, over MCP. A flag for a list may be repeated.",
    ...commands().flatMap((command) => commandBlocks(command, core)),
    "### pleat proxy",
    `\`\`\`text\n${execFileSync(process.execPath, [at("dist/pleat.js"), "proxy", "--help"], { encoding: "utf8" }).trim()}\n\`\`\``,
    "## Toolsets",
    "`pleat serve --toolset` takes a comma list of the toolsets below, or `all`. The default is `core`.",
    "### core",
    `${core.map((name) => `[\`${name}\`](#pleat-${name})`).join(", ")}: the commands of the same names, with their fields as arguments.`,
  ];
  for (const [name, open] of Object.entries(FOREIGN_TOOLSETS)) {
    const section = SECTIONS[name as keyof typeof SECTIONS];
    const tools = (await open(NO_HOST)).tools.flatMap(
      ({ name: tool, description, effect, aliases = [], input }) => [
        `- **${[tool, ...aliases].map(code).join("** or **")}**: ${plain(description)} ${EFFECTS[effect]}`,
        ...fieldRows(schemaOf(input)).map(
          ([field, type, fallback, meaning]) =>
            `  - ${field} (${[type, fallback].filter(Boolean).join("; ")})${meaning && `: ${meaning}`}`,
        ),
      ],
    );
    blocks.push(
      `### ${name}`,
      `[Migrating](migrating.md#${section}) has the results and the differences from the original. After each argument's type comes its default.`,
      tools.join("\n"),
    );
  }
  const options = JSON.parse(readFileSync(at(".oxfmtrc.json"), "utf8"));
  return (await format(REFERENCE_PATH, blocks.filter(Boolean).join("\n\n"), options)).code;
}

function commands(): readonly Command[] {
  const program = new Command("pleat");
  for (const operation of ALL_OPERATIONS) addOperation(program, operation, () => undefined);
  addServe(program);
  addStop(program);
  addSetupCommands(program, () => undefined);
  return program.commands;
}

function commandBlocks(command: Command, core: readonly string[]): string[] {
  const operation = ALL_OPERATIONS.find(({ name }) => name === command.name());
  const options = command.options.filter(({ long = "" }) => !COMMON_FLAGS.has(long));
  const notes = [
    plain(command.description()),
    core.includes(command.name()) && "It is a core MCP tool too.",
    operation?.defaultBudget && `The default budget is ${operation.defaultBudget} tokens.`,
    core.includes(command.name()) &&
      operation?.runFields?.map((field) => `Over MCP, \`${field}\` needs \`serve --allow-run\`.`).join(" "),
  ];
  const twin = ALL_OPERATIONS.find(({ input }) => input === operation?.input);
  if (twin && twin !== operation) {
    notes.push(`It takes the arguments of [${code(twin.name)}](#pleat-${twin.name}).`);
    return [`### pleat ${command.name()}`, notes.filter(Boolean).join(" ")];
  }
  const flagRows = options.map(({ flags, defaultValue, description, argChoices, envVar }) => [
    code(flags),
    defaultValue === undefined ? "" : code(String(defaultValue)),
    plain(description) +
      (argChoices ? `: ${argChoices.join(", ")}` : "") +
      (envVar ? `; or ${code(envVar)}` : ""),
  ]);
  return [
    `### pleat ${command.name()}`,
    notes.filter(Boolean).join(" "),
    operation
      ? table(["Command line", "Field", "Type", "Default", "Meaning"], operationRows(operation, command))
      : table(["Flag", "Default", "Meaning"], flagRows),
  ];
}

function operationRows(operation: Operation, command: Command): string[][] {
  const { input, cli } = operation;
  const schema = schemaOf(input);
  return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const long = `--${cli?.flags?.[key] ?? key.replaceAll("_", "-")}`;
    const typed = cli?.positional?.includes(key)
      ? `${key.toUpperCase()}${field.type === "array" ? "..." : ""}`
      : command.options.find((option) => option.long === long)?.flags;
    const rows = fieldRows({
      ...schema,
      properties: { [key]: { ...field, description: meaningOf(operation, key) } },
    });
    return rows.map((row, index) => [index === 0 && typed ? code(typed) : "", ...row]);
  });
}

function schemaOf(input: z.ZodObject): Schema {
  return z.toJSONSchema(input, { io: "input" }) as Schema;
}

/** A row for each field, and below it those of the object or objects that it holds. */
function fieldRows({ properties = {}, required = [] }: Schema, prefix = ""): string[][] {
  return Object.entries(properties).flatMap(([key, field]) => {
    const given = JSON.stringify(field.default) ?? "";
    const fallback = required.includes(key)
      ? "required"
      : /^(?:|""|\[\]|\{\})$/.test(given)
        ? ""
        : code(given);
    return [
      [code(prefix + key), typeOf(field), fallback, plain(field.description ?? "")],
      ...fieldRows(field.items ?? field, `${prefix}${key}${field.items ? "[]" : ""}.`),
    ];
  });
}

function typeOf({ type = "any", enum: choices, items }: Schema): string {
  if (choices) return choices.map(code).join(", ");
  return items ? `list of ${typeOf(items)}` : type;
}

function table(head: readonly string[], rows: readonly string[][]): string {
  const lines = rows.length === 0 ? [] : [head, head.map(() => "-"), ...rows];
  return lines
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

function plain(text: string): string {
  return text.replace(/[*<]/g, "\\$&");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(REFERENCE_PATH, await toolReference());
