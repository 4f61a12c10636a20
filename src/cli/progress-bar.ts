import type { Progress } from "../index/progress.ts";

const WIDTH = 24;
// A refresh that is over sooner than this would only flicker.
const DELAY_MILLISECONDS = 200;

/** Draws on stderr, and only where that is a terminal. */
export function progressBar(): { update: (progress: Progress) => void; clear: () => void } {
  const started = performance.now();
  let isDrawn = false;
  return {
    update({ phase, done, total }): void {
      if (!process.stderr.isTTY || performance.now() - started < DELAY_MILLISECONDS) return;
      const filled = Math.round((WIDTH * done) / total);
      process.stderr.write(
        `\r${phase.padEnd(9)} [${"#".repeat(filled).padEnd(WIDTH, "-")}] ${done}/${total} files\u001B[K`,
      );
      isDrawn = true;
    },
    clear(): void {
      if (isDrawn) process.stderr.write("\r\u001B[K");
    },
  };
}
