// Patches as SEARCH/REPLACE blocks, which need no escaping.
import { PleatError } from "../../base/errors.ts";
import { escapeRegExp } from "../../base/text.ts";
import type { Patch } from "../../edit/patch.ts";

const OPENER = /^(<{7,}) ?SEARCH\s*$/m;

/** JSON cannot hold such a line. */
export function holdsBlocks(text: string): boolean {
  return OPENER.test(text);
}

/** A block's markers are as long as its first, so longer ones can quote text that holds the usual ones. */
export function parseBlocks(text: string): Patch[] {
  const lines = text.split(/\r?\n/);
  const patches: Patch[] = [];
  let named: number | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]?.trim() ?? "";
    const width = OPENER.exec(line)?.[1]?.length;
    if (width === undefined) {
      if (line === "" || line.startsWith("```")) continue;
      if (named !== undefined) throw blockError(named, "is a target with no <<<<<<< SEARCH below it");
      named = at;
      continue;
    }
    const target = named === undefined ? patches.at(-1)?.target_node : lines[named]?.trim();
    if (target === undefined) throw blockError(at, "needs its target on the line above: a symbol or a path");
    const [opener, divider, closer] = [`${"<".repeat(width)}SEARCH`, "=".repeat(width), ">".repeat(width)];
    const marks = lines.slice(at + 1).map((each) => each.trimEnd().replace(/^([<>]+) /, "$1"));
    const length = marks.findIndex((each) => each === `${closer}REPLACE` || each === opener);
    if (length < 0 || marks[length] === opener) throw blockError(at, `has no ${closer} REPLACE`);
    const middle = marks.indexOf(divider);
    if (middle < 0 || middle > length) throw blockError(at, `has no ${divider}`);
    if (marks.lastIndexOf(divider, length) !== middle)
      throw blockError(at, `has ${divider} twice. To quote such a line, make all three markers longer`);
    const body = lines.slice(at + 1, at + 1 + length);
    patches.push(patchOf(target, body.slice(0, middle), body.slice(middle + 1)));
    at += length + 1;
    named = undefined;
  }
  if (named !== undefined) throw blockError(named, "is a target with no <<<<<<< SEARCH below it");
  return patches;
}

function patchOf(target_node: string, search: readonly string[], replace: readonly string[]): Patch {
  const [old, text] = [search.join("\n"), replace.join("\n")];
  if (search.length === 0) return { target_node, action: "CREATE_FILE", value: text && `${text}\n` };
  if (replace.length > 0) return { target_node, action: "REPLACE_TEXT", old, new: text };
  // Whole lines go with their line break, and part of a line goes without.
  const quoted = escapeRegExp(old);
  const lines = `^[ \\t]*${quoted}(?:\\n|(?![^]))|${quoted}`;
  return { target_node, action: "REPLACE_TEXT", regex: true, old: lines, new: "" };
}

function blockError(index: number, problem: string): PleatError {
  return new PleatError("INVALID_INPUT", `Line ${index + 1} of the blocks ${problem}.`);
}
