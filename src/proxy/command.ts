import { Command, CommanderError, InvalidArgumentError } from "commander";
import { toPleatError } from "../base/errors.ts";
import { loadTokenCounter } from "../base/tokens.ts";
import { createFilter } from "./filter.ts";
import type { RelaySettings } from "./relay.ts";
import { ServerProcess, warn } from "./server-process.ts";
import { isDataField } from "./shrinker.ts";
import { relayStdio } from "./stdio.ts";

interface Options {
  readonly lazy?: true;
  readonly include?: string[];
  readonly exclude?: string[];
  readonly fields?: string;
  readonly debug?: true;
  readonly report?: true;
}

/** Runs `pleat proxy`, and returns its exit status. */
export async function runProxy(args: readonly string[]): Promise<number> {
  try {
    const parsed = defineCommand().parse(args, { from: "user" });
    const [command = "", ...commandArgs] = parsed.args;
    if (command === "") parsed.error("error: the server's command is empty");
    const options = parsed.opts<Options>();
    const filter = createFilter(options.include ?? [], options.exclude ?? []);
    const fields = proseFields(options.fields);
    const isDebugging = options.debug ?? /^(?:1|true)$/i.test(process.env.CAVEMAN_SHRINK_DEBUG ?? "");
    const run = options.report ? (await import("./report.ts")).printReport : relayStdio;

    const server = new ServerProcess(command, commandArgs);
    // The tokenizer loads while the server starts.
    const settings = loadTokenCounter().then((countTokens): RelaySettings => ({
      shrink: { fields, countTokens, debug: isDebugging ? warn : undefined },
      filter,
      isLazy: options.lazy ?? false,
    }));
    return await run(server, settings);
  } catch (error) {
    // Commander has printed the help or the mistake.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    warn(toPleatError(error).message);
    return 1;
  }
}

function defineCommand(): Command {
  return new Command("pleat proxy")
    .description("Run a stdio MCP server, and shrink its catalog without changing its meaning.")
    .usage("[options] [--] COMMAND [ARGS...]")
    .argument("<COMMAND>", "the server's program; options after it are the server's")
    .argument("[ARGS...]", "its arguments")
    .option("--lazy", "list only an index and two tools: describe_tool and call_tool")
    .option("--include <GLOB>", "offer only the tools that match; repeat, or separate by commas", addGlobs)
    .option("--exclude <GLOB>", "hide the tools that match, and refuse calls to them", addGlobs)
    .option("--fields <LIST>", "the fields to trim (default: CAVEMAN_SHRINK_FIELDS, or description)")
    .option("--debug", "log each trimmed field to stderr (or CAVEMAN_SHRINK_DEBUG=1)")
    .option("--report", "print each tool's tokens before and after, and exit")
    .addHelpText(
      "after",
      "\nExample:\n  pleat proxy --exclude 'write_*' npx @modelcontextprotocol/server-filesystem .",
    )
    .showHelpAfterError("Usage: pleat proxy [options] [--] COMMAND [ARGS...]; see --help.")
    .passThroughOptions()
    .exitOverride();
}

function addGlobs(list: string, earlier: string[] = []): string[] {
  // A comma inside braces belongs to the glob.
  const globs = list.split(/,(?![^{]*\})/).map((glob) => glob.trim());
  if (globs.includes("")) throw new InvalidArgumentError("A glob cannot be empty.");
  if (globs.some((glob) => glob.startsWith("!")))
    throw new InvalidArgumentError("A glob cannot be negated; combine --include and --exclude.");
  return [...earlier, ...globs];
}

function proseFields(flag: string | undefined): Set<string> {
  const list = flag ?? (process.env.CAVEMAN_SHRINK_FIELDS || "description");
  const names = list.split(",").map((name) => name.trim());
  for (const name of names.filter(isDataField))
    warn(`"${name}" holds data, not prose, and is left as it is.`);
  return new Set(names.filter((name) => name !== "" && !isDataField(name)));
}
