import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { effects } from "./effects.ts";
import { cModules, isTestFile } from "./paths.ts";

export const c: Language = {
  id: "c",
  family: "c",
  extensions: [".c", ".h"],
  modules: cModules,
  isTestFile,
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  effects,
  grammar: "cpp",
  hasGrammarGaps: true,
  loadExtractor: extractorOf(() => import("./description.ts")),
};

export const cpp: Language = {
  ...c,
  id: "cpp",
  extensions: [".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tpp"],
};
