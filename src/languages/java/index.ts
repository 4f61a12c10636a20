import { directoryOf } from "../../base/paths.ts";
import type { Language } from "../../model/language.ts";
import { EXTERNAL } from "../../syntax/module-rules.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";
import { effects } from "./effects.ts";

const NUMBERS = ["byte", "short", "int", "long", "float", "double"];
const BOXES = ["Byte", "Short", "Integer", "Long", "Float", "Double"];
const OF_BOXES = ["Comparable?", "Serializable?", "Number?"];

const CONVERSIONS = {
  ...Object.fromEntries(
    NUMBERS.map((name, at) => [name, [...NUMBERS.slice(at), `${BOXES[at]}?`, ...OF_BOXES]]),
  ),
  ...Object.fromEntries(
    BOXES.map((name, at) => [name, [...NUMBERS.slice(at).map((each) => `${each}?`), ...OF_BOXES]]),
  ),
  char: [...NUMBERS.slice(2), "Character?", ...OF_BOXES],
  Character: ["char?", "int?", "long?", ...OF_BOXES],
  boolean: ["Boolean?", ...OF_BOXES],
  Boolean: ["boolean?", ...OF_BOXES],
  String: ["CharSequence", "Comparable", "Serializable"],
};

export const java: Language = {
  id: "java",
  family: "java",
  extensions: [".java"],
  modules: {
    ...declaredPackages((path) => `/${directoryOf(path)}/`),
    // Only the JDK's own source may declare these packages.
    resolve: (specifier, _, files) =>
      specifier.startsWith("java.") && files.filesNamed("Object.java").length === 0
        ? EXTERNAL
        : { found: "project", scope: specifier },
    namesakes: "overloads",
    conversions: CONVERSIONS,
    hasFunctionalInterfaces: true,
    protocols: { iterables: ["Iterable", "Collection", "List", "Set"] },
  },
  loadStubs: async () => (await import("./stubs.ts")).STUBS,
  isTestFile: (path) =>
    /(?:^|\/)src\/(?:test\w*|\w+Test)\/|(?:^|\/)Test[A-Z]\w*\.java$|(?:Tests?|[a-z]IT)\.java$/.test(path),
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  hasUnreadLibraries: true,
  effects,
  loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
