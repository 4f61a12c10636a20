// Packs the o200k vocabulary into the form that src/base/vocabulary.ts reads.
import { readFileSync, writeFileSync } from "node:fs";
import { transformSync } from "esbuild";

export async function writeVocabulary() {
  const { code } = transformSync(readFileSync("src/base/vocabulary.ts", "utf8"), { loader: "ts" });
  const { packVocabulary } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const lines = readFileSync("node_modules/gpt-tokenizer/data/o200k_base.tiktoken", "latin1")
    .trim()
    .split("\n");
  const tokens = lines.map((line) => Buffer.from(line.slice(0, line.indexOf(" ")), "base64"));
  writeFileSync("dist/assets/o200k.bin", packVocabulary(tokens));
}
