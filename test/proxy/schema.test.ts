import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shrinkEntry } from "../../src/proxy/shrinker.ts";
import { shrink } from "./support.ts";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";
const PROSE = "The name of the file";
const TRIMMED = "name of file";

const shrinkSchema = (inputSchema) =>
  JSON.parse(shrinkEntry(JSON.stringify({ name: "read", inputSchema }), shrink)).inputSchema;

test("boilerplate goes", () => {
  const properties = {
    file_path: { title: "File Path", type: "string", minLength: 0, description: "" },
    tags: { type: "array", items: {}, minItems: 0, uniqueItems: false },
    map: { type: "object", propertyNames: { type: "string" }, additionalProperties: true },
    size: { title: "Size in bytes" },
  };
  const schema = {
    $schema: DRAFT_7,
    title: "readArguments",
    properties,
    required: [],
    additionalProperties: {},
  };
  expect(shrinkSchema(schema)).toEqual({
    properties: {
      file_path: { type: "string" },
      tags: { type: "array", items: {} },
      map: { type: "object", additionalProperties: true },
      size: { title: "Size in bytes" },
    },
  });
});

test("descriptions are trimmed at every keyword position", () => {
  const schemaWith = (description) => ({
    properties: { description: { description, items: { anyOf: [{ description }, true] } } },
    $defs: { default: { not: { description } } },
    additionalProperties: { patternProperties: { "^x": { description } } },
  });
  expect(shrinkSchema(schemaWith(PROSE))).toEqual(schemaWith(TRIMMED));
});

const data = { description: PROSE, $schema: DRAFT_7, required: [] };

test.each(
  Object.entries({
    "parameters named like keywords": {
      properties: { title: { type: "string" }, description: { type: "string" }, $schema: {}, required: {} },
      required: ["title", "description"],
    },
    "prose inside data": {
      const: data,
      default: data,
      enum: [PROSE, data],
      examples: [data],
      "x-meta": data,
    },
    "a closed object": { type: "object", properties: {}, additionalProperties: false },
    "a safe-integer bound": { type: "integer", maximum: Number.MAX_SAFE_INTEGER },
    "the dialect of a tuple": { $schema: DRAFT_7, items: [{ type: "string" }] },
    "the dialect of a newer keyword": { $schema: DRAFT_2020, prefixItems: [{ type: "string" }] },
    "the dialect of a constrained reference": { $schema: DRAFT_7, items: { $ref: "#", maxItems: 1 } },
    "an unknown dialect": { $schema: "http://json-schema.org/draft-04/schema#" },
    "a schema that is referred to": {
      properties: { x: { $ref: "#/additionalProperties" } },
      additionalProperties: {},
    },
    "a schema with a reference that we cannot follow": { $schema: DRAFT_7, $ref: "#/x", x: {}, required: [] },
    "what marks properties as evaluated": {
      allOf: [{ properties: { x: {} }, additionalProperties: true }],
      unevaluatedProperties: false,
    },
  }),
)("kept: %s", (_name, schema) => expect(shrinkSchema(schema)).toEqual(schema));

test("a schema nested past any stack is passed on", () => {
  const tool = `{"name":"deep","inputSchema":${'{"not":'.repeat(10_000)}{}${"}".repeat(10_000)}}`;
  expect(shrinkEntry(tool, shrink)).toBe(tool);
});

const KEYS = ["x", "title", "description", "required"];
const key = fc.constantFrom(...KEYS);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, "", PROSE, TRIMMED, data),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

function schemasOf(dialect) {
  const { node } = fc.letrec((tie) => {
    const child = fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(true, false, {}, { type: "string" }),
      tie("node"),
    );
    const children = fc.array(child, { minLength: 1, maxLength: 2 });
    const keywords = {
      type: fc.constantFrom("object", "array", "string"),
      title: fc.constantFrom("X", "Title", PROSE),
      description: fc.constantFrom("", PROSE),
      const: value,
      enum: fc.constant([PROSE, data]),
      required: fc.uniqueArray(key, { maxLength: 1 }),
      minLength: fc.nat(1),
      minItems: fc.nat(1),
      minProperties: fc.nat(1),
      uniqueItems: fc.boolean(),
      properties: fc.dictionary(key, child, { maxKeys: 2 }),
      patternProperties: fc.dictionary(fc.constant("^t"), child),
      additionalProperties: child,
      propertyNames: child,
      not: child,
      anyOf: children,
      allOf: children,
      items: dialect === DRAFT_7 ? fc.oneof(child, children) : child,
      $ref: fc.constant("#/definitions/text"),
      prefixItems: children,
      unevaluatedProperties: child,
      dependentRequired: fc.constant({ x: ["title"] }),
    };
    const member = fc.oneof(
      ...Object.entries(keywords).map(([name, rule]) => fc.tuple(fc.constant(name), rule)),
    );
    return { node: fc.array(member, { maxLength: 5 }).map(Object.fromEntries) };
  });
  return node.map((schema) => ({
    $schema: dialect,
    definitions: { text: { type: "string", minLength: 0 } },
    ...schema,
  }));
}

const options = { strict: false, validateSchema: false, code: { optimize: false } };
const validators = { [DRAFT_7]: new Ajv(options), [DRAFT_2020]: new Ajv2020(options) };

test.each([DRAFT_7, DRAFT_2020])(
  "a shrunk %s schema accepts the same arguments, and shrinks no further",
  (dialect) => {
    const verdicts = new Set();
    const property = fc.property(
      schemasOf(dialect),
      fc.array(value, { minLength: 20, maxLength: 20 }),
      (schema, values) => {
        const shrunk = shrinkSchema(schema);
        expect(shrinkSchema(shrunk)).toEqual(shrunk);
        const expected = values.map((each) => validators[dialect].validate(schema, each));
        // Without `$schema` a client may assume either dialect.
        const readers = shrunk.$schema === undefined ? Object.values(validators) : [validators[dialect]];
        for (const reader of readers)
          expect(values.map((each) => reader.validate(shrunk, each))).toEqual(expected);
        for (const verdict of expected) verdicts.add(`${verdict} ${"$schema" in shrunk}`);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 400 });
    expect(verdicts.size).toBe(4);
  },
);
