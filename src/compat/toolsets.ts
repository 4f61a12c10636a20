import type { Host, Toolset } from "./tool.ts";

/** Each loads only when it is chosen. */
export const FOREIGN_TOOLSETS = {
  salc: async (host: Host): Promise<Toolset> => (await import("./salc.ts")).salcToolset(host),
  shrinker: async (host: Host): Promise<Toolset> =>
    (await import("./shrinker/index.ts")).shrinkerToolset(host),
  honest: async (host: Host): Promise<Toolset> => (await import("./honest/index.ts")).honestToolset(host),
};

export type ToolsetName = "core" | keyof typeof FOREIGN_TOOLSETS;

export const TOOLSET_NAMES: readonly ToolsetName[] = ["core", "salc", "shrinker", "honest"];

/** These choose their own projects, and run code: validation in the one, `execute_code` in the other. */
export function isFreeStanding(name: ToolsetName): boolean {
  return name === "shrinker" || name === "honest";
}
