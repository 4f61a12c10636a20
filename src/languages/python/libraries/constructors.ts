import type { ClassFacts } from "../../../model/checks.ts";
import { type Parameter, hasFlag } from "../../../model/facts.ts";

/** What a dataclass or a named tuple takes. A metaclass may take anything. */
export function generatedConstructors(
  lineage: readonly ClassFacts[],
  isComplete: boolean,
): Parameter[][] | undefined {
  if (lineage.some(({ signature }) => /metaclass\s*=(?!\s*(?:abc\.)?ABCMeta\b)/.test(signature))) return [];
  const maker = lineage.find(
    (type) =>
      isDataclass(type) ||
      type.name === "NamedTuple" ||
      type.members.some(({ name }) => name === "__init__" || name === "__new__"),
  );
  const [own, base] = lineage;
  if (!own || !maker) return undefined;
  if (maker.name === "NamedTuple") return maker === base ? [fieldsOf(own)] : [];
  if (!isDataclass(maker)) return undefined;
  if (!isComplete || lineage.some(({ members }) => members.some(({ name }) => name === "__init__")))
    return [];
  if (
    lineage.some((type) => hasFlag(type, "wrapped") && (!isDataclass(type) || type.decorators?.length !== 1))
  )
    return [];
  const dataclasses = lineage.filter(isDataclass);
  const fields = dataclasses.flatMap(fieldsOf);
  // Where a base's fields, or a `field(init=False)`, may shift the positions, only the keywords are certain.
  const isInOrder = fields.every(({ optional }, index) => optional || !fields[index - 1]?.optional);
  if (dataclasses.length === 1 && isInOrder) return [fields];
  const keywords = fields.map(({ name }): Parameter => ({ name, passed: "keyword", optional: true }));
  return [[{ name: "fields", passed: "rest" }, ...keywords]];
}

function isDataclass({ decorators = [], file }: ClassFacts): boolean {
  return decorators.some((written) => {
    const term = written.op === "call" ? written.of : written;
    const origin = term.op === "member" ? term.of : term;
    const fact = origin.op === "import" ? file.imports[origin.index] : undefined;
    return (
      fact?.specifier === "dataclasses" && (term.op === "member" ? term.name : fact.name) === "dataclass"
    );
  });
}

function fieldsOf({ members }: ClassFacts): Parameter[] {
  return members
    .filter((each) => each.kind === "field" && !hasFlag(each, "implicit") && each.signature.includes(":"))
    .filter(({ signature }) => !/\b(?:ClassVar|KW_ONLY)\b/.test(signature))
    .map(({ name, body }) => ({ name, passed: "either", optional: body !== undefined }));
}
