import { Command, CommanderError } from "commander";
import { PleatError } from "../base/errors.ts";
import { packageVersion } from "../base/installation.ts";
import { ALL_OPERATIONS } from "../operations/registry.ts";
import { addOperation } from "./operation-command.ts";
import { EXIT, ignoreClosedPipe, reportFailure } from "./output.ts";
import { addServe } from "./serve-command.ts";
import { addSetupCommands } from "./setup-commands.ts";

/** Runs one command line, and returns its exit status. */
export async function runCli(args: readonly string[]): Promise<number> {
  let status: number = EXIT.done;
  const program = new Command("pleat")
    .description("The exact code that an agent needs, in few tokens; safe edits; checks for invented names.")
    .version(packageVersion())
    .exitOverride()
    .configureOutput({ outputError: () => undefined });
  for (const operation of ALL_OPERATIONS) addOperation(program, operation, (result) => (status = result));
  addServe(program);
  addSetupCommands(program, (result) => (status = result));
  // Listed for the help only: `main.ts` starts the proxy before any of this loads.
  program.command("proxy").description("Shrink another MCP server's catalog.");

  ignoreClosedPipe();
  try {
    await program.parseAsync(withOptionsAfterVerb(args), { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    if (error instanceof CommanderError && error.code === "commander.help") return EXIT.usage;
    const failure =
      error instanceof CommanderError
        ? new PleatError("INVALID_INPUT", `${error.message.replace(/^error: /, "")}\nSee pleat --help.`)
        : error;
    return reportFailure(failure, args.includes("--json"));
  }
}

/** People also write `pleat --project x graph`. */
function withOptionsAfterVerb(args: readonly string[]): string[] {
  let at = 0;
  while (/^--(?:json$|project(?:$|=))/.test(args[at] ?? "")) at += args[at] === "--project" ? 2 : 1;
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)];
}
