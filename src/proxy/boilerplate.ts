// Drops the keywords of a JSON Schema that neither constrain a value nor tell the reader anything.
import {
  type Member,
  type RawJson,
  isArray,
  isObject,
  itemsOf,
  mapMembers,
  membersOf,
  stringOf,
  valueAt,
} from "./raw-json.ts";
import { DEEPEST_PATH, type SchemaPath, mapSchemas, pointerTo } from "./schema-walk.ts";

/** `toolName` is what a generated root title repeats. */
export function dropBoilerplate(root: RawJson, toolName: string): RawJson {
  const before = survey(root);
  if (before.isOpaque) return root;
  const isReferenced = (path: SchemaPath): boolean => before.references.has(pointerTo(path));

  const lean = mapSchemas(root, (schema, path) => {
    const siblings = membersOf(schema);
    return mapMembers(schema, ({ key, value }) => {
      const isNeedless =
        key === "title"
          ? repeatsName(stringOf(value), path, toolName)
          : key === "additionalProperties"
            ? // On a free-form object it is the only sign that keys are welcome.
              acceptsAll(value) && !before.tracksEvaluation && hasProperties(siblings)
            : statesDefault(key, value);
      return isNeedless && !isReferenced([...path, key]) ? undefined : value;
    });
  });

  if (survey(lean).dependsOnDialect) return lean;
  return mapMembers(lean, ({ key, value }) =>
    key === "$schema" && COMMON_DIALECT.test(stringOf(value) ?? "") ? undefined : value,
  );
}

const COMMON_DIALECT = /^https?:\/\/json-schema\.org\/(?:draft-07|draft\/2019-09|draft\/2020-12)\/schema#?$/;

/** One of the common dialects ignores each of these, and another obeys it. */
const DIALECT_KEYWORDS = new Set([
  "$anchor",
  "$vocabulary",
  "additionalItems",
  "dependencies",
  "dependentRequired",
  "dependentSchemas",
  "maxContains",
  "minContains",
  "prefixItems",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** Draft 7 ignores whatever stands beside `$ref`, and later dialects do not. For these it is all one. */
const HARMLESS_BESIDE_REFERENCE = new Set([
  "$comment",
  "$defs",
  "$ref",
  "$schema",
  "default",
  "definitions",
  "description",
  "examples",
  "title",
]);

interface Survey {
  /** We cannot be sure what each keyword applies to, so none may go. */
  isOpaque: boolean;
  dependsOnDialect: boolean;
  /** Under `unevaluatedProperties`, even `additionalProperties: true` has an effect. */
  tracksEvaluation: boolean;
  readonly references: Set<string>;
}

function survey(root: RawJson): Survey {
  const found: Survey = {
    isOpaque: false,
    dependsOnDialect: false,
    tracksEvaluation: false,
    references: new Set(),
  };
  const positions = new Set<string>();
  mapSchemas(root, (schema, path) => {
    positions.add(pointerTo(path));
    const members = membersOf(schema);
    const keys = new Set(members.map(({ key }) => key));
    if (keys.size < members.length || path.length > DEEPEST_PATH) found.isOpaque = true;
    for (const { key, value } of members) {
      const changesBase = path.length > 0 && (key === "$id" || key === "$schema");
      if (changesBase || key === "$dynamicRef" || key === "$recursiveRef") found.isOpaque = true;
      if (key === "$ref") found.references.add(stringOf(value) ?? "");
      if (key === "unevaluatedProperties") found.tracksEvaluation = true;
      found.dependsOnDialect ||=
        DIALECT_KEYWORDS.has(key) ||
        (key === "items" && isArray(value)) ||
        (keys.has("$ref") && !HARMLESS_BESIDE_REFERENCE.has(key));
    }
    return schema;
  });
  for (const reference of found.references) {
    // A percent sign starts an escape, so the pointer may not lead where it seems to.
    if (!positions.has(reference) || reference.includes("%")) found.isOpaque = true;
  }
  return found;
}

function statesDefault(keyword: string, value: RawJson): boolean {
  switch (keyword) {
    case "minLength":
    case "minItems":
    case "minProperties":
      return value === "0";
    case "uniqueItems":
    case "deprecated":
    case "readOnly":
    case "writeOnly":
      return value === "false";
    case "description":
      return value === '""';
    case "required":
      return isArray(value) && itemsOf(value).length === 0;
    case "$defs":
    case "definitions":
    case "patternProperties":
      return isEmptyObject(value);
    case "propertyNames":
      return (
        value === "true" ||
        (isObject(value) &&
          membersOf(value).every((rule) => rule.key === "type" && rule.value === '"string"'))
      );
    default:
      // `properties: {}` and `items: {}` stay too: some clients refuse a schema that lacks them.
      return false;
  }
}

function isEmptyObject(value: RawJson): boolean {
  return isObject(value) && membersOf(value).length === 0;
}

function acceptsAll(schema: RawJson): boolean {
  return schema === "true" || isEmptyObject(schema);
}

function hasProperties(schema: readonly Member[]): boolean {
  return membersOf(valueAt(schema, "properties")).length > 0;
}

/** Generators title `file_path` as "File Path", and the root of `read` as "readArguments". */
function repeatsName(title: string | undefined, path: SchemaPath, toolName: string): boolean {
  if (title === undefined) return false;
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  if (path.length === 0)
    return ["", "arguments", "output"].some((suffix) => plain(title) === plain(toolName) + suffix);
  return (
    /^(?:properties|\$defs|definitions)$/.test(path.at(-2) ?? "") && plain(title) === plain(path.at(-1)!)
  );
}
