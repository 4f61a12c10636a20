// Rewrites the plugin's skill, below its front matter, with the rules that `init` writes.
import { readFileSync, writeFileSync } from "node:fs";
import { RULES } from "../src/setup/rules.ts";

const skill = new URL("../plugin/skills/pleat/SKILL.md", import.meta.url);
const [, frontMatter] = readFileSync(skill, "utf8").split("---\n");
writeFileSync(skill, `---\n${frontMatter}---\n\n${RULES}\n`);
