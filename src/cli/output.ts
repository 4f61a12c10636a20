import { systemCodeOf, toPleatError } from "../base/errors.ts";

export const EXIT = { done: 0, negative: 1, usage: 2 } as const;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** A reader such as `head` may leave before we are done, which is no failure. */
export function ignoreClosedPipe(): void {
  process.stdout.on("error", (error) => {
    if (systemCodeOf(error) !== "EPIPE") throw error;
  });
}

/** Prints a failure, and returns the exit status for it. */
export function reportFailure(failure: unknown, asJson: boolean): number {
  const error = toPleatError(failure);
  if (asJson) print(JSON.stringify({ error }));
  else process.stderr.write(`${error.code}: ${error.message}\n`);
  if (process.env.PLEAT_DEBUG && error.cause instanceof Error) process.stderr.write(`${error.cause.stack}\n`);
  return error.code === "INVALID_INPUT" || error.code === "INVALID_CONFIG" ? EXIT.usage : EXIT.negative;
}

export function usesColour(): boolean {
  return process.stdout.isTTY && process.stdout.hasColors();
}
