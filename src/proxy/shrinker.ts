import type { TokenCounter } from "../base/tokens.ts";
import { dropBoilerplate } from "./boilerplate.ts";
import { trimProse } from "./prose.ts";
import { type RawJson, field, itemsOf, mapItems, mapMembers, membersOf, stringOf } from "./raw-json.ts";
import { mapSchemas } from "./schema-walk.ts";

export interface ShrinkSettings {
  /** The fields whose text is trimmed. */
  readonly fields: ReadonlySet<string>;
  readonly countTokens: TokenCounter;
  readonly debug?: ((message: string) => void) | undefined;
}

const DATA_FIELD =
  /^(?:\$(?!comment$).*|name|uri|uriTemplate|mimeType|type|const|default|enum|examples?|pattern|format|required)$/;

/** Trimming one of these would change what a request must say. */
export function isDataField(name: string): boolean {
  return DATA_FIELD.test(name);
}

/** Shrinks one tool, prompt, resource or resource template. */
export function shrinkEntry(entry: RawJson, { fields, countTokens, debug }: ShrinkSettings): RawJson {
  const name = nameOf(entry) ?? "";
  const parameters = new Set([
    ...membersOf(field(field(entry, "inputSchema"), "properties")).map(({ key }) => key),
    ...argumentNamesOf(entry),
  ]);

  const trimFields = (object: RawJson, path: readonly string[]): RawJson =>
    mapMembers(object, ({ key, value }) => {
      const text = fields.has(key) ? stringOf(value) : undefined;
      if (text === undefined) return value;
      const trimmed = trimProse(text, countTokens, parameters);
      if (trimmed === text) return value;
      debug?.(`${[name, ...path, key].join(".")}: ${text.length} -> ${trimmed.length} characters`);
      return JSON.stringify(trimmed);
    });

  return mapMembers(trimFields(entry, []), ({ key, value }) => {
    if (key === "arguments") return mapItems(value, (item) => trimFields(item, [key, nameOf(item) ?? ""]));
    if (key !== "inputSchema" && key !== "outputSchema") return value;
    const trimmed = mapSchemas(value, (schema, path) => trimFields(schema, [key, ...path]));
    return dropBoilerplate(trimmed, name);
  });
}

export function nameOf(entry: RawJson | undefined): string | undefined {
  return stringOf(field(entry, "name"));
}

function argumentNamesOf(prompt: RawJson): string[] {
  return itemsOf(field(prompt, "arguments")).flatMap((argument) => nameOf(argument) ?? []);
}
