import { slice } from "../base/positions.ts";
import { appendParagraph, inStyleOf, removeParagraph, splice } from "./formats/format.ts";

/** A file of standing instructions, which a client gives its agent at the start of each task. */
export interface RulesFile {
  readonly path: string;
  /** What a new file must begin with for the client to load it. */
  readonly frontMatter?: string;
  /** Files that some client stops reading once this one exists. */
  readonly displaces?: readonly string[];
  /** Whether a line `@path` makes the client load that file too. */
  readonly hasImports?: boolean;
}

const START = "<!-- pleat:start (`pleat init` rewrites this block) -->";
const END = "<!-- pleat:end -->";

/** The agent pays for this in every conversation, so it says only what changes the agent's habits. */
export const RULES = `## Read and edit code with Pleat

Use Pleat before grep, file reads and built-in edits: it takes fewer calls, and it checks each edit. Call the \`pleat\` MCP server's tools (load them if they are deferred). Without them, run the same verbs in a shell.

- Find the code for a bug or behaviour: \`pleat context "what you need to do"\`
- Find names or text that you know, with the code ready to patch: \`pleat search --regex --bodies 'one|other'\`
- Read: \`pleat expand Class.method path#name path:10-40\`; callers and tests: \`pleat refs NAME\`; the project: \`pleat graph --overview\`
- Refactor with every use, and no search first: \`pleat patch '{"target_node":"NAME","action":"RENAME","value":"new"}'\`, or \`MOVE\` to a path, or \`CHANGE_SIGNATURE\` to a parameter list, with \`"arguments":{"added":"what callers pass"}\`. Send several as one array. It fixes imports and examples in comments, checks its result, and accounts for all code where the old name remains. So run no grep or \`git diff\` after it: "Complete" means done, and any other reply lists all that is left.
- Replace every match in a folder: \`pleat patch '{"target_node":"PATH","old":"…","new":"…","all":true}'\`
- Review a branch, or find the tests to run: \`pleat diff [BASE]\`
- Edit with any number of blocks, all or none. Each patch reports the names and calls that it broke, so needs no check after it:

\`\`\`
pleat patch - <<'EOF'
NAME or PATH
<<<<<<< SEARCH
old text
=======
new text
>>>>>>> REPLACE
EOF
\`\`\`

If an edit is refused as frozen or restricted, tell the user; do not work round it.`;

/** `read` gives another of the project's files. One that this file would switch off is named in the block. */
export function withRules(text: string, file: RulesFile, read: (path: string) => string): string {
  const { frontMatter = "", displaces = [], hasImports } = file;
  const span = blockIn(text);
  const isOnlyOurs = withoutRules(text, file).trim() === "";
  const displaced = displaces.find(
    (path) =>
      (isOnlyOurs || (span && slice(text, span).includes(path))) &&
      withoutRules(read(path), { path }).trim() !== "",
  );
  // `init` puts the rules into an imported file as well.
  const body = !displaced
    ? RULES
    : hasImports
      ? `@${displaced}`
      : `This project's own rules are in ${displaced}. Read that file first.\n\n${RULES}`;
  const block = `${START}\n\n${body}\n\n${END}`;
  if (span) return splice(text, span.start, span.end, inStyleOf(text, block));
  return appendParagraph(text || frontMatter, block);
}

export function withoutRules(text: string, { frontMatter }: RulesFile): string {
  const span = blockIn(text);
  if (!span) return text;
  const rest = removeParagraph(text, span.start, span.end);
  return rest.replaceAll("\r\n", "\n") === frontMatter ? "" : rest;
}

export function hasRules(text: string): boolean {
  return blockIn(text) !== undefined;
}

function blockIn(text: string): { start: number; end: number } | undefined {
  const [start, end, ...more] = text.matchAll(/^<!-- pleat:(start|end)\b.*?-->/gm);
  if (!start) return undefined;
  // Guessing where the block ends could take the user's own text along.
  if (start[1] !== "start" || end?.[1] !== "end" || more.length > 0) {
    throw new Error("its pleat:start and pleat:end marks are not one pair");
  }
  return { start: start.index, end: end.index + end[0].length };
}
