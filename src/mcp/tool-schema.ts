import * as z from "zod";

export interface ObjectSchema {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
}

// The engine checks all of these itself. In the catalog they only cost tokens, and some clients reject them.
const LEFT_OUT = [
  "additionalProperties",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "default",
] as const;

/** The input schema as a model is shown it. */
export function toolSchema(input: z.ZodObject, hidden: readonly string[] = []): ObjectSchema {
  const visible = z.object(
    Object.fromEntries(Object.entries(input.shape).filter(([key]) => !hidden.includes(key))),
  );
  const { properties, required } = z.toJSONSchema(visible, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const keyword of LEFT_OUT) delete jsonSchema[keyword];
    },
  });
  return { type: "object", properties: properties as Record<string, object>, ...(required && { required }) };
}
