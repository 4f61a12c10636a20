import { Argument, type Command, Option } from "commander";
import type * as z from "zod";
import { PleatError } from "../base/errors.ts";
import { type CallOptions, Engine } from "../operations/engine.ts";
import { fieldType } from "../operations/input.ts";
import { type Operation, runsCode } from "../operations/operation.ts";
import { render } from "../read/budget.ts";
import { loadConfig } from "../workspace/config.ts";
import { discoverFiles } from "../workspace/discovery.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { restart, shouldRestart } from "./first-index.ts";
import { withHelp } from "./help.ts";
import { EXIT, print, usesColour } from "./output.ts";
import { progressBar } from "./progress-bar.ts";

export interface CommonOptions {
  readonly project?: string;
  readonly json?: boolean;
}

/** How a call stands to the resident engine. */
export interface Control extends Pick<CallOptions, "signal" | "beforeWrite" | "unsettled"> {
  /** Given inside that engine: it leaves the call to the caller's own process. */
  handBack?(): void;
}

/** A verb with the options that all verbs have. */
export function addVerb(program: Command, name: string, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .option("--project <path>", "The project's folder")
    .option("--json", "Print one JSON object");
}

/** Derives a verb's arguments, flags and help from the operation's input schema. */
export function addOperation(
  program: Command,
  operation: Operation,
  control: Control,
  onExit: (status: number) => void,
): void {
  const command = addVerb(program, operation.name, operation.summary);
  const fields: Record<string, z.ZodType> = operation.input.shape;
  const { positional = [], flags = {}, letters = {} } = operation.cli ?? {};
  for (const key of positional) {
    const field = fields[key];
    // The schema says what is required, in the same words for every face.
    const argument = new Argument(`[${key}${field && fieldType(field) === "array" ? "..." : ""}]`);
    command.addArgument(withHelp(argument, operation, key));
  }
  const options = Object.entries(fields)
    .filter(([key]) => !positional.includes(key))
    .map(([key, field]) => ({
      key,
      option: withHelp(
        optionFor(flags[key] ?? key.replaceAll("_", "-"), letters[key], field),
        operation,
        key,
      ),
    }));
  for (const { option } of options) command.addOption(option);

  command.action(async () => {
    const values = command.opts<CommonOptions & Record<string, unknown>>();
    const given = positional.map((key, index): [string, unknown] => [key, command.processedArgs[index]]);
    const typed = [
      ...given,
      ...options.map(({ key, option }): [string, unknown] => [key, values[option.attributeName()]]),
    ];
    const present = typed.filter(
      ([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0),
    );
    onExit(await runOperation(operation, Object.fromEntries(present), values, control));
  });
}

function optionFor(name: string, letter: string | undefined, field: z.ZodType): Option {
  const flag = letter ? `-${letter}, --${name}` : `--${name}`;
  const type = fieldType(field);
  if (type === "boolean") return new Option(flag);
  const option = new Option(`${flag} <${type === "number" ? "n" : "value"}>`);
  return type === "array"
    ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value])
    : option;
}

async function runOperation(
  operation: Operation,
  typed: Record<string, unknown>,
  { project, json }: CommonOptions,
  control: Control,
): Promise<number> {
  const engine = new Engine({ project, surface: "cli", mayRun: true });
  const countFiles = (): number => discoverFiles(engine.root, loadConfig(engine.root)).size;
  const mustRestart =
    operation.effect === "read" && shouldRestart(engine.root, typed.force === true, countFiles);
  // Code that the caller asks to run belongs under the caller's own terminal, limits and sandbox.
  if (control.handBack && (mustRestart || runsCode(operation, typed))) {
    control.handBack();
    return EXIT.done;
  }
  if (mustRestart) return restart();
  const input = (await operation.cli?.prepare?.(typed, { readStdin, cwd: process.cwd() })) ?? typed;
  const format = json ? "json" : "text";
  const bar = progressBar();
  try {
    const answer = await engine
      .invoke(operation, input, { ...control, format, onProgress: bar.update })
      .finally(bar.clear);
    const text = render(answer, format);
    print((!json && usesColour() && operation.cli?.decorate?.(text)) || text);
    return answer.isNegative ? EXIT.negative : EXIT.done;
  } finally {
    await engine.close();
  }
}

/** Windows shells add a BOM to what they pipe, or send UTF-16. */
export async function readStdin(): Promise<string> {
  const decoded = decodeFile(Buffer.concat(await process.stdin.toArray()));
  if ("reason" in decoded || decoded.encoding.undecoded) {
    const reason = "reason" in decoded ? decoded.reason : "not valid UTF-8";
    throw new PleatError("INVALID_INPUT", `Standard input is ${reason}. Send UTF-8 text.`);
  }
  return decoded.text;
}
