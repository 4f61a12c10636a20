// Reads and edits JSON as text, one level at a time. Parsing and printing it again would round
// large integers, reorder numeric keys and merge duplicate ones.

/** The text of one valid JSON value, without space around it. */
export type RawJson = string;

export interface Member {
  readonly key: string;
  /** The key as it was written, with its quotes and escapes. */
  readonly rawKey: RawJson;
  readonly value: RawJson;
}

/** Every other function here relies on this check. */
export function asRawJson(text: string): RawJson | undefined {
  try {
    JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
  return text.trim();
}

export function isObject(json: RawJson | undefined): json is `{${string}` {
  return json?.[0] === "{";
}

export function isArray(json: RawJson | undefined): json is `[${string}` {
  return json?.[0] === "[";
}

export function stringOf(json: RawJson | undefined): string | undefined {
  return json?.[0] === '"' ? (JSON.parse(json) as string) : undefined;
}

/** An array's items; none for any other value. */
export function itemsOf(json: RawJson | undefined): RawJson[] {
  return isArray(json) ? partsOf(json) : [];
}

/** An object's members in order, duplicates included; none for any other value. */
export function membersOf(json: RawJson | undefined): Member[] {
  const parts = isObject(json) ? partsOf(json) : [];
  const members: Member[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const rawKey = parts[index]!;
    members.push({ key: JSON.parse(rawKey) as string, rawKey, value: parts[index + 1]! });
  }
  return members;
}

/** Of duplicate keys the last counts, as it does for `JSON.parse`. */
export function valueAt(members: readonly Member[], key: string): RawJson | undefined {
  return members.findLast((member) => member.key === key)?.value;
}

export function field(json: RawJson | undefined, key: string): RawJson | undefined {
  return valueAt(membersOf(json), key);
}

/** Replaces each member's value, or drops the member for `undefined`. Any other value is kept. */
export function mapMembers(json: RawJson, change: (member: Member) => RawJson | undefined): RawJson {
  const members = membersOf(json);
  const values = members.map(change);
  if (members.every((member, index) => member.value === values[index])) return json;
  const kept = members.flatMap(({ rawKey }, index) =>
    values[index] === undefined ? [] : [`${rawKey}:${values[index]}`],
  );
  return `{${kept.join(",")}}`;
}

/** Replaces each item, or drops it for `undefined`. Any other value is kept. */
export function mapItems(
  json: RawJson,
  change: (item: RawJson, index: number) => RawJson | undefined,
): RawJson {
  const items = itemsOf(json);
  const changed = items.map(change);
  if (items.every((item, index) => item === changed[index])) return json;
  return arrayOf(changed.filter((item) => item !== undefined));
}

export function arrayOf(items: readonly RawJson[]): RawJson {
  return `[${items.join(",")}]`;
}

/** An object with these fields set, or removed for `undefined`, and the other members of `base`. */
export function objectOf(fields: Record<string, RawJson | undefined>, base?: RawJson): RawJson {
  const kept = membersOf(base)
    .filter(({ key }) => !Object.hasOwn(fields, key))
    .map(({ rawKey, value }) => `${rawKey}:${value}`);
  const added = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}:${value}`);
  return `{${[...kept, ...added].join(",")}}`;
}

/** What stands between a container's own commas and colons. */
function partsOf(json: RawJson): RawJson[] {
  const parts: RawJson[] = [];
  let start = 1;
  let depth = 0;
  for (let index = 1; index < json.length - 1; index++) {
    const character = json[index];
    if (character === '"') index = closingQuote(json, index);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    else if (depth === 0 && (character === "," || character === ":")) {
      parts.push(json.slice(start, index).trim());
      start = index + 1;
    }
  }
  const last = json.slice(start, -1).trim();
  if (last !== "") parts.push(last);
  return parts;
}

function closingQuote(json: RawJson, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); ; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}
