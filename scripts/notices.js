// Gathers the licence of every package that has code or data in dist/.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { grammarNotices } from "./grammars.js";

export function writeNotices(sourcePaths) {
  const folders = sourcePaths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  notices.push(...grammarNotices());
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${notices.join(`\n\n${"-".repeat(72)}\n\n`)}\n`);
}
