import { CommanderError } from "commander";
import { toPleatError } from "../base/errors.ts";
import { loadTokenCounter } from "../base/tokens.ts";
import { createFilter } from "./filter.ts";
import { defineProxyCommand } from "./options.ts";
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
    const parsed = defineProxyCommand().parse(args, { from: "user" });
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

function proseFields(flag: string | undefined): Set<string> {
  const list = flag ?? (process.env.CAVEMAN_SHRINK_FIELDS || "description");
  const names = list.split(",").map((name) => name.trim());
  for (const name of names.filter(isDataField))
    warn(`"${name}" holds data, not prose, and is left as it is.`);
  return new Set(names.filter((name) => name !== "" && !isDataField(name)));
}
