import { type RawJson, isArray, mapItems, mapMembers } from "./raw-json.ts";

/** The keys and indexes that lead from the root schema to another. */
export type SchemaPath = readonly string[];

/** Deeper schemas are passed on as they are. */
export const DEEPEST_PATH = 200;

/** Each holds a schema or a list of them. */
const SCHEMA_KEYWORDS = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** Each holds schemas under names that the author chose, which are not keywords. */
const NAMED_SCHEMA_KEYWORDS = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** Changes every schema, innermost first. Data such as `const` and `default` is never entered. */
export function mapSchemas(
  schema: RawJson,
  change: (schema: RawJson, path: SchemaPath) => RawJson,
  path: SchemaPath = [],
): RawJson {
  if (path.length > DEEPEST_PATH) return change(schema, path);
  const withChildren = mapMembers(schema, ({ key, value }) => {
    const enter = (child: RawJson, ...steps: string[]): RawJson =>
      mapSchemas(child, change, [...path, key, ...steps]);
    if (NAMED_SCHEMA_KEYWORDS.has(key)) return mapMembers(value, (named) => enter(named.value, named.key));
    if (!SCHEMA_KEYWORDS.has(key)) return value;
    return isArray(value) ? mapItems(value, (item, index) => enter(item, String(index))) : enter(value);
  });
  return change(withChildren, path);
}

export function pointerTo(path: SchemaPath): string {
  return ["#", ...path.map((step) => step.replaceAll("~", "~0").replaceAll("/", "~1"))].join("/");
}
