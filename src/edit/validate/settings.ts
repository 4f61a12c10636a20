import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import * as z from "zod";
import { PleatError, isMissingPath } from "../../base/errors.ts";

export interface ValidationSettings {
  readonly command: readonly string[] | undefined;
  readonly timeoutSeconds: number;
}

const DEFAULT_TIMEOUT_SECONDS = 300;

const command = z.tuple([z.string().min(1)], z.string());
const seconds = z.number().positive().max(86_400);
const userConfig = z.strictObject({
  version: z.literal(1).optional(),
  validateCommand: command.optional(),
  validateTimeoutSeconds: seconds.optional(),
});

/** From the environment, or else the user's own config. Never from the repository, which may be a stranger's. */
export function loadValidationSettings(): ValidationSettings {
  const own = readUserConfig();
  const fromEnvironment = <T>(name: string, schema: z.ZodType<T>, expected: string): T | undefined => {
    const text = process.env[name];
    return text ? parseAs(schema, text, `${name} must be ${expected}`) : undefined;
  };
  return {
    command:
      fromEnvironment("PLEAT_VALIDATE_COMMAND", command, 'a JSON array such as ["make", "check"]') ??
      own.validateCommand,
    timeoutSeconds:
      fromEnvironment("PLEAT_VALIDATE_TIMEOUT", seconds, "a number of seconds, up to a day") ??
      own.validateTimeoutSeconds ??
      DEFAULT_TIMEOUT_SECONDS,
  };
}

function readUserConfig(): z.output<typeof userConfig> {
  const named = [process.env.XDG_CONFIG_HOME, process.env.APPDATA].find(
    (folder) => folder && isAbsolute(folder),
  );
  const path = join(named ?? join(homedir(), ".config"), "pleat", "config.json");
  try {
    const expected =
      "an object that may hold validateCommand (an array of strings) and validateTimeoutSeconds";
    return parseAs(userConfig, readFileSync(path, "utf8").trim() || "{}", `${path} must be ${expected}`);
  } catch (error) {
    if (isMissingPath(error)) return {};
    throw error;
  }
}

function parseAs<T>(schema: z.ZodType<T>, text: string, rule: string): T {
  const errors: ParseError[] = [];
  const result = schema.safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (errors.length === 0 && result.success) return result.data;
  throw new PleatError(
    "INVALID_CONFIG",
    `${rule}: ${errors.length > 0 ? "it is not valid JSON" : result.error?.issues[0]?.message}.`,
  );
}
