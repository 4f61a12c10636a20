import { uniqueBy } from "../../base/collections.ts";
import { ancestorsOf, directoryOf, fileNameOf } from "../../base/paths.ts";
import { withScratchFolder } from "../../base/scratch-folder.ts";
import { LANGUAGES, languageOfPath } from "../../languages/registry.ts";
import type { ToolRun, Toolchain } from "../../model/toolchain.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import type { Config } from "../../workspace/config.ts";
import { discoverFiles } from "../../workspace/discovery.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import { type Allowance, DEFAULT_ALLOWANCE } from "./copy.ts";
import { excerptOf } from "./excerpt.ts";
import { type Reading, judge } from "./judge.ts";
import { type ValidationReport, type ValidationStep, reportOf } from "./report.ts";
import { cannotStart } from "./run-tool.ts";
import { type FileChange, Scratch, type ScratchSource } from "./scratch.ts";
import { Secrets } from "./secrets.ts";
import { loadValidationSettings } from "./settings.ts";

export type { ValidationReport, ValidationStep } from "./report.ts";
export type { FileChange } from "./scratch.ts";

export interface ValidationRequest {
  readonly root: string;
  readonly config: Config;
  readonly stateDirectory: StateDirectory;
  readonly state?: StateDatabase;
  readonly signal?: AbortSignal | undefined;
  readonly changes: readonly FileChange[];
  /** Runs in place of the project's tools. It must not come from the repository. */
  readonly command?: readonly string[] | undefined;
  /** In place of the config's. */
  readonly requiredChecks?: readonly string[] | undefined;
  readonly allowance?: Allowance;
}

type Run = Omit<ToolRun, "step"> & Pick<ValidationStep, "step">;
type Planned = Run | Pick<ValidationStep, "step" | "reason">;

const TOOL_STEPS = ["lint", "typecheck", "tests"] as const;
const MAX_NOTES = 5;

/** Runs the project's tools on a copy that holds the change. The change has passed the syntax gate. */
export async function validateChange(request: ValidationRequest): Promise<ValidationReport> {
  const started = performance.now();
  const { root, config, changes, signal, allowance = DEFAULT_ALLOWANCE } = request;
  const { command: configured, timeoutSeconds } = loadValidationSettings();
  const command = request.command ?? configured;
  const toolchains = [
    ...new Set(await Promise.all(LANGUAGES.flatMap((language) => language.loadToolchain?.() ?? []))),
  ];
  // What the config hides from the index, the tools still need.
  const files = [...discoverFiles(root, { ...config, ignorePatterns: [] }).keys()];
  const source: ScratchSource = { root, files, changes, toolchains, allowance, timeoutSeconds, signal };
  const { concerned, unsupported } = await toolchainsFor(source);
  const plan = async (scratch: Scratch): Promise<Planned[]> =>
    command ? [commandRun(command, toolchains)] : [...(await planTools(concerned, scratch)), ...unsupported];

  return withScratchFolder("validate", async (folder) => {
    const after = new Scratch(folder, source, "after");
    let before: { scratch: Scratch; runs: Planned[] } | undefined;
    let secrets: Secrets | undefined;

    // A copy of its own, since what the first runs built would leak into it.
    async function runBefore({ tool, directory }: Run): Promise<Reading | undefined> {
      const scratch = before?.scratch ?? new Scratch(folder, source, "before");
      before ??= { scratch, runs: await plan(scratch) };
      const twin = before.runs.find(
        (run) => "argv" in run && run.tool === tool && run.directory === directory,
      );
      return twin && "argv" in twin ? read(scratch, twin) : undefined;
    }

    async function perform(run: Run): Promise<ValidationStep> {
      const named = { step: run.step, tool: run.tool, directory: run.directory || undefined };
      const reading = await read(after, run).catch(cannotStart);
      if (typeof reading === "string")
        return { ...named, status: run.step === "command" ? "failed" : "skipped", reason: reading };
      const { evidence, ...judgement } = await judge(reading, () =>
        runBefore(run).catch((error: unknown) => void cannotStart(error)),
      );
      const facts = {
        exit_code: reading.exitCode,
        duration_ms: reading.milliseconds,
        timed_out: reading.stoppedBy === "timeout",
      };
      if (evidence.join("") === "") return { ...named, ...judgement, ...facts };
      secrets ??= await Secrets.collect(root, config, [...files, ...after.ignoredFiles], changes);
      return {
        ...named,
        ...judgement,
        ...facts,
        ...excerptOf(evidence, reading.output, secrets, request.stateDirectory),
      };
    }

    const steps: ValidationStep[] = [{ step: "parse", status: "passed" }];
    for (const run of await plan(after))
      steps.push("argv" in run ? await perform(run) : { ...run, status: "skipped" });
    const required = request.requiredChecks ?? config.requiredChecks;
    return reportOf(
      withRequired(steps, required),
      after.notes.slice(0, MAX_NOTES),
      performance.now() - started,
    );
  });
}

/** A source file concerns its language's tools; any other file, those of the projects that it lies in. */
async function toolchainsFor({
  files,
  changes,
  toolchains,
}: ScratchSource): Promise<{ concerned: Toolchain[]; unsupported: Planned[] }> {
  const concerned = new Set<Toolchain>();
  const reasons = new Set<string>();
  for (const { path } of changes) {
    const language = languageOfPath(path);
    if (language?.loadToolchain) concerned.add(await language.loadToolchain());
    else if (language) reasons.add(`Pleat knows no tools for ${language.id}; set PLEAT_VALIDATE_COMMAND`);
    else {
      const folders = ancestorsOf(path);
      const names = [path, ...files.filter((file) => folders.includes(directoryOf(file)))].map(fileNameOf);
      for (const toolchain of toolchains)
        if (names.some((name) => toolchain.isManifest(name))) concerned.add(toolchain);
    }
  }
  if (concerned.size + reasons.size === 0) reasons.add("no project's tools cover the changed files");
  return {
    concerned: [...concerned],
    unsupported: [...reasons].flatMap((reason) => TOOL_STEPS.map((step) => ({ step, reason }))),
  };
}

async function planTools(toolchains: readonly Toolchain[], scratch: Scratch): Promise<Planned[]> {
  const runs = (await Promise.all(toolchains.map((toolchain) => toolchain.plan(scratch)))).flat();
  const distinct = uniqueBy(runs, (run) => ("argv" in run ? run : `${run.step} ${run.reason}`));
  return TOOL_STEPS.flatMap((step) => distinct.filter((run) => run.step === step));
}

function commandRun(argv: readonly string[], toolchains: readonly Toolchain[]): Run {
  return {
    step: "command",
    tool: fileNameOf((argv[0] ?? "").replaceAll("\\", "/")),
    directory: "",
    argv,
    read: (output) => ({
      failures: toolchains.flatMap((toolchain) => toolchain.failuresIn(output)),
      isScript: true,
    }),
  };
}

async function read(scratch: Scratch, run: Run): Promise<Reading> {
  const result = await scratch.run(run, run.step === "command");
  return { ...result, ...run.read(result.output, result.exitCode) };
}

/** The user's command stands for all three of the tools' steps. */
function withRequired(steps: readonly ValidationStep[], required: readonly string[]): ValidationStep[] {
  const isRequired = (step: ValidationStep["step"]): boolean =>
    required.includes(step) || (step === "command" && TOOL_STEPS.some((name) => required.includes(name)));
  return steps.map((step) =>
    step.status === "skipped" && isRequired(step.step)
      ? { ...step, status: "failed", reason: `it is required, but ${step.reason}` }
      : step,
  );
}
