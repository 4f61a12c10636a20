import { LANGUAGES } from "../languages/registry.ts";
import { valueAt } from "./formats/format.ts";
import { insertJson, json, removeJson } from "./formats/json.ts";
import { SERVER_NAME } from "./registration.ts";

export const LOCKDOWN_FILE = ".claude/settings.json";

const DENY = ["permissions", "deny"];
const ALLOW = ["permissions", "allow"];
const OUR_TOOLS = `mcp__${SERVER_NAME}`;
// It guards our config, and marks where our rules begin: the same rule before it is the user's own.
const FIRST_RULE = "Edit(/.pleat/**)";

/** `Edit` rules cover all of Claude Code's editing tools, and the creation of files too. */
function editRules(languageIds: readonly string[]): string[] {
  return LANGUAGES.filter(({ id }) => languageIds.includes(id)).flatMap(({ extensions }) =>
    extensions.map((extension) => `Edit(**/*${extension})`),
  );
}

export function withLockdown(text: string, languageIds: readonly string[]): string {
  const wanted = [FIRST_RULE, ...editRules(languageIds)];
  const current = withoutOurRules(text, (rule) => !wanted.includes(rule));
  return withItems(withItems(current, DENY, wanted), ALLOW, [OUR_TOOLS]);
}

export function withoutLockdown(text: string): string {
  if (!listAt(text, DENY).includes(FIRST_RULE)) return text;
  const allowed = listAt(text, ALLOW).indexOf(OUR_TOOLS);
  return withoutOurRules(allowed < 0 ? text : removeJson(text, [...ALLOW, allowed]), () => true);
}

function withoutOurRules(text: string, shouldGo: (rule: string) => boolean): string {
  const ours = new Set([FIRST_RULE, ...editRules(LANGUAGES.map(({ id }) => id))]);
  const rules = listAt(text, DENY).map(String);
  const first = rules.indexOf(FIRST_RULE);
  return rules.reduceRight(
    (rest, rule, at) =>
      first >= 0 && at >= first && ours.has(rule) && shouldGo(rule) ? removeJson(rest, [...DENY, at]) : rest,
    text,
  );
}

function withItems(text: string, path: readonly string[], items: readonly string[]): string {
  const present = listAt(text, path);
  return items
    .filter((item) => !present.includes(item))
    .reduce((rest, item) => insertJson(rest, [...path, -1], item), text);
}

function listAt(text: string, path: readonly string[]): unknown[] {
  const list = valueAt(json.parse(text), path);
  return Array.isArray(list) ? list : [];
}
