// Packs the o200k vocabulary into the form that src/base/vocabulary.ts reads.
import { readFileSync, writeFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";

/** Returns its source, whose licence must ship too. */
export async function writeVocabulary() {
  const { code } = transformSync(readFileSync("src/base/vocabulary.ts", "utf8"), { loader: "ts" });
  const { packVocabulary } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const lines = readFileSync("node_modules/gpt-tokenizer/data/o200k_base.tiktoken", "latin1")
    .trim()
    .split("\n");
  const tokens = lines.map((line) => Buffer.from(line.slice(0, line.indexOf(" ")), "base64"));
  writeFileSync("dist/assets/o200k.bin", packVocabulary(tokens));
  const { source, flags } = O200K_TOKEN_SPLIT_REGEX;
  writeFileSync("dist/assets/o200k-pieces.json", JSON.stringify([source, flags]));
  return "node_modules/gpt-tokenizer";
}
