// The clients' after-edit events. Several clients also run the hooks in each other's settings, so an
// event's own shape says who sent it, and the command is the same for all.
import { PleatError } from "../../base/errors.ts";
import { uniqueBy } from "../../base/collections.ts";
import type { FileEdit } from "../../check/after-edit.ts";
import { type Fields, isFields, valueAt } from "../formats/format.ts";

export interface EditEvent {
  /** The folder that relative paths count from, if the event says. */
  readonly cwd: string | undefined;
  /** Empty for an event that is no edit. */
  readonly edits: readonly FileEdit[];
  /** What to print for the client to pass `message` on to its agent. */
  reply(message: string): Fields;
}

const AFTER_TOOL = /^(?:PostToolUse|AfterTool)$/i;
/** Pleat's own `patch` has checked its edit, and other MCP servers' tools may mean anything. */
export const EDITING_TOOL = /^(?!mcp|pleat).*(?:edit|write|replace|create|append|delete|apply_?patch)/i;

const OLD_TEXT = /^old_?(?:string|str|text)$/i;
const NEW_TEXT = /^new_?(?:string|str|text)$/i;
const PATH = /^(?:file_?path|path|target_?file)$/i;

export function parseEvent(input: string): EditEvent {
  const event = parsedOrSame(input);
  if (!isFields(event)) {
    throw new PleatError(
      "INVALID_INPUT",
      "hook reads a client's PostToolUse event, as JSON, from standard input. Install it with pleat init --hook.",
    );
  }
  const call = isFields(event.postToolUse) ? event.postToolUse : event;
  const name = textAt(event, /^hook_?(?:event_?)?name$/i) ?? "PostToolUse";
  const isEdit = AFTER_TOOL.test(name) && EDITING_TOOL.test(textAt(call, /^tool_?name$/i) ?? "Edit");
  const roots = event.workspace_roots ?? event.workspaceRoots;
  const firstRoot: unknown = Array.isArray(roots) ? roots[0] : undefined;
  return {
    cwd: textAt(event, /^cwd$/) || (typeof firstRoot === "string" ? firstRoot : undefined),
    edits: isEdit ? editsOf(call) : [],
    reply(message) {
      // Cline, Cursor, Copilot CLI, and then all that follow Claude Code.
      if ("hookName" in event) return { cancel: false, contextModification: message };
      if ("cursor_version" in event || name === "postToolUse") return { additional_context: message };
      if ("toolResult" in event || "tool_result" in event) return { additionalContext: message };
      return { hookSpecificOutput: { hookEventName: name, additionalContext: message } };
    },
  };
}

function editsOf(call: Fields): FileEdit[] {
  const input = parsedOrSame(call.tool_input ?? call.toolArgs ?? call.parameters);
  const fields = isFields(input) ? input : { input };
  const path = textAt(fields, PATH);
  if (path === undefined) {
    const patch = Object.values(fields).find((value) => typeof value === "string" && PATCH_START.test(value));
    return typeof patch === "string" ? editsInPatch(patch) : editsInParts(fields);
  }
  const parts = [fields, ...listsIn(fields)].filter(isFields);
  return [{ path, before: textBefore(call.tool_response), replacements: parts.flatMap(replacementIn) }];
}

/** Claude Code and Gemini CLI send the whole file as it was. */
function textBefore(response: unknown): string | undefined {
  if (!isFields(response)) return undefined;
  if (response.type === "create") return "";
  const text = response.originalFile ?? valueAt(response, ["returnDisplay", "originalContent"]);
  return typeof text === "string" ? text : undefined;
}

/** VS Code's tools take a list of files, or of replacements that each name one. */
function editsInParts(fields: Fields): FileEdit[] {
  const named = listsIn(fields).flatMap((part) => {
    const path = isFields(part) ? textAt(part, PATH) : part;
    return typeof path === "string" ? { path, replacements: isFields(part) ? replacementIn(part) : [] } : [];
  });
  return uniqueBy(named, ({ path }) => path).map(({ path }) => ({
    path,
    replacements: named.flatMap((each) => (each.path === path ? each.replacements : [])),
  }));
}

function replacementIn(fields: Fields): NonNullable<FileEdit["replacements"]> {
  const [old, fresh] = [textAt(fields, OLD_TEXT), textAt(fields, NEW_TEXT)];
  return old === undefined || fresh === undefined ? [] : [{ old, new: fresh }];
}

const PATCH_START = /^\*\*\* Begin Patch\s*$/m;

/** The format of `apply_patch`, which Codex and most clients of OpenAI's models use. */
function editsInPatch(patch: string): FileEdit[] {
  const sections = patch.replaceAll("\r\n", "\n").split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  return sections.slice(1).flatMap((section): FileEdit[] => {
    const [, action, path = "", movedTo] = /^(\w+) File: (.*)(?:\n\*\*\* Move to: (.*))?/.exec(section) ?? [];
    if (movedTo !== undefined) return [{ path: path.trim() }, { path: movedTo.trim() }];
    const replacements = section.split(/^@@.*/m).flatMap((hunk) => {
      const side = (lines: RegExp): string =>
        [...hunk.matchAll(lines)].map(([, line]) => line ?? "").join("\n");
      const [old, fresh] = [side(/^[ -](.*)|^\n/gm), side(/^[ +](.*)|^\n/gm)].map((text) =>
        text.replace(/^\n+|\n+$/g, ""),
      );
      return old === fresh ? [] : { old: old ?? "", new: fresh ?? "" };
    });
    return [{ path: path.trim(), replacements: action === "Update" ? replacements : [] }];
  });
}

function listsIn(fields: Fields): unknown[] {
  return Object.values(fields).flatMap((value): unknown[] => (Array.isArray(value) ? value : []));
}

/** Each client has its own spelling of a field. */
function textAt(fields: object, name: RegExp): string | undefined {
  const found = Object.entries(fields).find(([key, value]) => name.test(key) && typeof value === "string");
  return found?.[1] as string | undefined;
}

/** Some clients send a tool's arguments as JSON within the JSON. */
function parsedOrSame(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
