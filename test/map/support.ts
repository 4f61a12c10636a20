import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** `PLEAT_CHROMIUM`, or else the first on the PATH. */
export const CHROMIUM =
  process.env.PLEAT_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function launchChromium() {
  if (!CHROMIUM) throw new Error("Chromium is not on the PATH. Install it, or set PLEAT_CHROMIUM.");
  return chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
