// The two tools that `--lazy` lists in place of the server's own.
import { maskLiteralText } from "./literal-text.ts";
import { type RawJson, field, stringOf } from "./raw-json.ts";
import { nameOf } from "./shrinker.ts";

export const DESCRIBE_TOOL = "describe_tool";
export const CALL_TOOL = "call_tool";

/** Claude Code cuts a description here, which would hide the last tools without a word. */
const DESCRIPTION_BYTES = 2048;
const SUMMARY_LENGTH = 80;
const SHORTER_SUMMARY_LENGTHS = [60, 40];

export function lazyTools(tools: readonly RawJson[]): RawJson[] {
  if (tools.length === 0) return [];
  const name = { type: "string" };
  return [
    {
      name: DESCRIBE_TOOL,
      description: fittedIndex(tools),
      inputSchema: { type: "object", properties: { name } },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    {
      name: CALL_TOOL,
      description: `Call a tool listed by ${DESCRIBE_TOOL}.`,
      inputSchema: {
        type: "object",
        properties: { name, arguments: { type: "object", additionalProperties: true } },
        required: ["name"],
      },
      // The server may add a tool after the client has read these, so they always say the worst.
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    },
  ].map((tool) => JSON.stringify(tool));
}

/** A line for each tool. */
export function indexOf(tools: readonly RawJson[], summaryLength = SUMMARY_LENGTH): string {
  return tools.map((tool) => indexLine(tool, summaryLength)).join("\n");
}

export function indexLine(tool: RawJson, summaryLength = SUMMARY_LENGTH): string {
  const description = stringOf(field(tool, "description")) || stringOf(field(tool, "title")) || "";
  const summary = summaryOf(description, summaryLength);
  const isDeprecated = /\bDEPRECATED\b|(?:^|[.\n] *)Deprecated\b/.test(description);
  const note = isDeprecated && !/deprecated/i.test(summary) ? " (deprecated)" : "";
  return `${nameOf(tool)}${note}${summary === "" ? "" : `: ${summary}`}`;
}

/** The first sentence. An ellipsis shows where it was cut short. */
function summaryOf(description: string, length: number): string {
  const paragraph = description
    .trim()
    .slice(0, 1000)
    .split(/\n\s*\n/)[0]!
    .replace(/\s+/g, " ");
  const end = maskLiteralText(paragraph).search(/(?<!\b(?:i\.e|etc|vs))[.!?](?: |$)|。/);
  const sentence = end < 0 ? paragraph : paragraph.slice(0, end);
  const characters = Array.from(sentence);
  if (characters.length <= length) return sentence.replace(/\.$/, "");
  return `${characters
    .slice(0, length)
    .join("")
    .replace(/[,;:]? \S*$/, "")}…`;
}

/** The fullest index that a client will show whole. */
function fittedIndex(tools: readonly RawJson[]): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= DESCRIPTION_BYTES;
  const opening = `Get a tool's full description and schema before ${CALL_TOOL}.`;
  for (const length of [SUMMARY_LENGTH, ...SHORTER_SUMMARY_LENGTHS]) {
    const index = `${opening} Tools:\n${indexOf(tools, length)}`;
    if (fits(index)) return index;
  }
  const names = tools.map(nameOf);
  const withNames = (count: number): string => {
    const rest = count < names.length ? [`and ${names.length - count} more`] : [];
    return `${opening} Omit name to list all with summaries. Tools: ${[...names.slice(0, count), ...rest].join(", ")}`;
  };
  let count = Math.min(names.length, DESCRIPTION_BYTES);
  while (!fits(withNames(count))) count--;
  return withNames(count);
}
