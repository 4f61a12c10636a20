import type { Language } from "../../model/language.ts";
import { effects } from "./effects.ts";
import { moduleRules } from "./modules/rules.ts";

const TEST_FILE =
  /(?:^|\/)(?:__tests__|tests?|spec|e2e)\/|[._-](?:test|spec)(?:-d)?\.\w+$|(?:^|\/)test\.\w+$/;

function dialect(id: string, extensions: readonly string[]): Language {
  return {
    id,
    family: "javascript",
    extensions,
    modules: moduleRules,
    isTestFile: (path) => TEST_FILE.test(path),
    loadNaming: async () => (await import("./naming.ts")).naming,
    loadEditor: async () => (await import("./editor.ts")).editor,
    loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
    effects,
    loadCheckRules: async () => (await import("./checks.ts")).checks,
    loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
    grammar: id === "typescript" ? id : "tsx",
    loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
    loadExtractor: async () => (await import("./extractor.ts")).extractor,
  };
}

export const typescript = dialect("typescript", [".ts", ".mts", ".cts"]);
export const tsx = dialect("tsx", [".tsx"]);
export const javascript = dialect("javascript", [".js", ".jsx", ".mjs", ".cjs"]);
