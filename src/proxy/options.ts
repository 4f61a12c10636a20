import { Command, InvalidArgumentError } from "commander";

export function defineProxyCommand(): Command {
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
