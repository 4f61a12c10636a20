// Headings and keys are found when a target asks for one. They are not in the index, so they cost it
// nothing, and crowd no code out of an answer.
import type { DocumentFormat } from "../../model/document.ts";
import { jsonKeys } from "./json.ts";
import { markdownHeadings } from "./markdown.ts";
import { tomlKeys } from "./toml.ts";
import { yamlKeys } from "./yaml.ts";

export const DOCUMENTS: readonly DocumentFormat[] = [
  {
    id: "markdown",
    extensions: [".md", ".markdown", ".mdx", ".mdc"],
    parts: "headings",
    sectionsOf: markdownHeadings,
  },
  { id: "yaml", extensions: [".yaml", ".yml"], parts: "keys", sectionsOf: yamlKeys },
  { id: "json", extensions: [".json", ".jsonc"], parts: "keys", sectionsOf: jsonKeys },
  { id: "toml", extensions: [".toml"], parts: "keys", sectionsOf: tomlKeys },
];
