import { Argument, type Command, Option } from "commander";
import type { Answer } from "../read/answer.ts";
import { render } from "../read/budget.ts";
import { CLIENTS } from "../setup/clients.ts";
import type { InitOptions } from "../setup/init.ts";
import { suggesting } from "./help.ts";
import { type CommonOptions, addVerb, readStdin } from "./operation-command.ts";
import { EXIT, print, reportFailure } from "./output.ts";
import { progressBar } from "./progress-bar.ts";

const SHELLS = ["bash", "zsh", "fish"] as const;

/** The verbs that deal with clients and the installation, and so are no operations on a project. */
export function addSetupCommands(program: Command, onExit: (status: number) => void): void {
  const report = (answer: Answer<unknown>, { json }: CommonOptions): void => {
    print(render(answer, json ? "json" : "text"));
    onExit(answer.isNegative ? EXIT.negative : EXIT.done);
  };

  addVerb(program, "init", "Index the project, and set up the clients that are found to use Pleat.")
    .addOption(
      suggesting(new Option("--client <name...>", "Set up these clients instead"), [
        ...CLIENTS.map(({ name }) => name),
        "all",
      ]),
    )
    .option("--project-mcp", "Register in the project's config (by default .mcp.json), not the user's")
    .option("--lockdown", "Deny Claude Code its own editing of the file types that Pleat manages")
    .option("--hook", "Tell the agent what each edit with its own tools broke")
    .option("--force", "Rebuild the index, and replace another server that is named pleat")
    .option("--dry-run", "Say what would change, and write nothing")
    .option("--remove", "Take out what init wrote; other flags narrow that down")
    .action(async (options: CommonOptions & InitOptions) => {
      const { init } = await import("../setup/init.ts");
      const bar = progressBar();
      const announce = options.json ? () => undefined : print;
      report(await init(options, { onProgress: bar.update }, announce).finally(bar.clear), options);
    });

  addVerb(program, "doctor", "Examine the installation, the index and each client's registration.").action(
    async (options: CommonOptions) => {
      report(await (await import("../setup/doctor/doctor.ts")).doctor(options.project), options);
    },
  );

  addVerb(program, "hook", "Say what an edit broke, given a client's after-edit event on stdin.").action(
    async ({ project, json }: CommonOptions) => {
      try {
        const { answerHook } = await import("../setup/hook/answer.ts");
        const output = await answerHook(process.stdin.isTTY ? "" : await readStdin(), project);
        if (output || json) print(JSON.stringify(output ?? {}));
      } catch (error) {
        // The status stays 0, so that no fault of ours gets in the agent's way.
        reportFailure(error, json ?? false);
      }
    },
  );

  program
    .command("completions")
    .description("Print a script that completes pleat's commands, flags and choices in a shell.")
    .addArgument(new Argument("<shell>", "The shell that will load it").choices(SHELLS))
    .action(async (shell: (typeof SHELLS)[number]) => {
      print((await import("./completions.ts")).completionScript(program, shell));
    });
}
