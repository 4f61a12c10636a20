const REJECTED = [
  "anyOf",
  "oneOf",
  "allOf",
  "$ref",
  "$defs",
  "const",
  "exclusiveMinimum",
  "exclusiveMaximum",
];

/** What in a tool's input schema makes some client reject or mangle the tool. */
export function schemaBreakers(schema, at = ""): string[] {
  const { type, items, properties = {}, required = [] } = schema;
  const own = [
    ...REJECTED.filter((keyword) => keyword in schema),
    ...(typeof type === "string" ? [] : ["no single type"]),
    ...(type === "array" && !items ? ["array without items"] : []),
    ...required.filter((key: string) => !(key in properties)).map((key: string) => `requires absent ${key}`),
  ];
  return [
    ...own.map((breaker) => `${at}: ${breaker}`),
    ...(items ? schemaBreakers(items, `${at}[]`) : []),
    ...Object.entries(properties).flatMap(([key, inner]) => schemaBreakers(inner, `${at}.${key}`)),
  ];
}
