import { Command, CommanderError } from "commander";
import { PleatError } from "../base/errors.ts";
import { packageVersion } from "../base/installation.ts";
import { READ_OPERATIONS } from "../operations/read/index.ts";
import { withOptionsAfterVerb } from "./arguments.ts";
import { type Control, addOperation } from "./operation-command.ts";
import { EXIT, reportFailure } from "./output.ts";

/** Runs one command line, and returns its exit status. */
export async function runCommand(args: readonly string[], control: Control): Promise<number> {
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
  if (reading) addOperation(program, reading, control, onExit);
  else await addAllVerbs(program, control, onExit);

  try {
    requireDaemonSetting();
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

async function addAllVerbs(
  program: Command,
  control: Control,
  onExit: (status: number) => void,
): Promise<void> {
  const [{ ALL_OPERATIONS }, { addServe }, { addSetupCommands }, { addStop }] = await Promise.all([
    import("../operations/registry.ts"),
    import("./serve-command.ts"),
    import("./setup-commands.ts"),
    import("./stop-command.ts"),
  ]);
  for (const operation of ALL_OPERATIONS) addOperation(program, operation, control, onExit);
  addServe(program);
  addStop(program);
  addSetupCommands(program, onExit);
  // Listed for the help only: `main.ts` starts the proxy before any of this loads.
  program.command("proxy").description("Shrink another MCP server's catalog.");
}

function requireDaemonSetting(): void {
  const setting = process.env.PLEAT_DAEMON;
  if (setting && setting !== "0" && setting !== "1")
    throw new PleatError("INVALID_INPUT", `PLEAT_DAEMON must be 0, 1 or unset, not "${setting}".`);
}
