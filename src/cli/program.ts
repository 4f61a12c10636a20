import { Command, CommanderError } from "commander";
import { PleatError } from "../base/errors.ts";
import { packageVersion } from "../base/installation.ts";
import { READ_OPERATIONS } from "../operations/read/index.ts";
import { addOperation } from "./operation-command.ts";
import { EXIT, ignoreClosedPipe, reportFailure } from "./output.ts";

/** Runs one command line once `preparations` are over, and returns its exit status. */
export async function runCli(args: readonly string[], preparations: Promise<void>): Promise<number> {
  let status: number = EXIT.done;
  const onExit = (result: number): void => {
    status = result;
  };
  const program = new Command("pleat")
    .description("The exact code that an agent needs, in few tokens; safe edits; checks for invented names.")
    .version(packageVersion())
    .exitOverride()
    .configureOutput({ outputError: () => undefined });
  // Defining every verb takes longer than some of them run.
  const reading = Object.values(READ_OPERATIONS).find(({ name }) => name === args[0]);
  if (reading) addOperation(program, reading, onExit);
  else await addAllVerbs(program, onExit);

  ignoreClosedPipe();
  await preparations;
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

async function addAllVerbs(program: Command, onExit: (status: number) => void): Promise<void> {
  const [{ ALL_OPERATIONS }, { addServe }, { addSetupCommands }] = await Promise.all([
    import("../operations/registry.ts"),
    import("./serve-command.ts"),
    import("./setup-commands.ts"),
  ]);
  for (const operation of ALL_OPERATIONS) addOperation(program, operation, onExit);
  addServe(program);
  addSetupCommands(program, onExit);
  // Listed for the help only: `main.ts` starts the proxy before any of this loads.
  program.command("proxy").description("Shrink another MCP server's catalog.");
}

/** People also write `pleat --project x graph`. */
function withOptionsAfterVerb(args: readonly string[]): string[] {
  let at = 0;
  while (/^--(?:json$|project(?:$|=))/.test(args[at] ?? "")) at += args[at] === "--project" ? 2 : 1;
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)];
}
