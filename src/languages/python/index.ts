import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { effects } from "./effects.ts";
import { pythonModules } from "./modules.ts";
import { isTestFile } from "./test-files.ts";

export const python: Language = {
  id: "python",
  family: "python",
  extensions: [".py", ".pyi"],
  modules: pythonModules,
  isTestFile,
  declaredEncoding,
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadEditor: async () => (await import("./editor.ts")).editor,
  loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
  effects,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadExtractor: extractorOf(() => import("./description.ts")),
  loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
};

// The coding comment counts on the first line, or on the second where the first holds no code.
const CODING_LINE = /^(?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)/;

function declaredEncoding(head: string): string | undefined {
  const name = CODING_LINE.exec(head)?.[1]?.toLowerCase().replaceAll("_", "-");
  // Python ignores what editors append to these two, as in `utf-8-unix`.
  if (name && /^utf-8(?:-|$)/.test(name)) return "utf-8";
  return name && /^(?:latin-1|iso-8859-1|iso-latin-1)(?:-|$)/.test(name) ? "latin1" : name;
}
