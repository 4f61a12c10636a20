import { TomlError, parse, stringify } from "smol-toml";
import { escapeRegExp } from "../../base/text.ts";
import { type ConfigFormat, appendParagraph, removeParagraph, splice } from "./format.ts";

export const toml: ConfigFormat = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      // Its own message quotes the file, which may hold keys.
      throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
    }
  },

  add: (text, key, name, entry) => appendParagraph(text, stringify({ [key]: { [name]: entry } }).trim()),

  remove(text, key, name) {
    const dotted = [key, name].map((part) => `[ \\t]*["']?${escapeRegExp(part)}["']?[ \\t]*`).join("\\.");
    // A header, of the table or of one within it, and all lines up to the next header.
    const tables = new RegExp(`^[ \\t]*\\[${dotted}[.\\]].*(?:\\r?\\n(?![ \\t]*\\[).*)*`, "gm");
    let result = text;
    for (const { 0: table, index } of [...text.matchAll(tables)].toReversed()) {
      // Comments and blank lines at its end belong to what follows.
      const lines = table.split(/(?=\r\n|(?<!\r)\n)/);
      const own = lines.slice(0, lines.findLastIndex((line) => !/^\s*(?:#|$)/.test(line)) + 1);
      const comments = own
        .filter((line) => /^\s*#/.test(line))
        .join("")
        .trimStart();
      const end = index + own.join("").length;
      result = comments ? splice(result, index, end, comments) : removeParagraph(result, index, end);
    }
    return result;
  },
};
