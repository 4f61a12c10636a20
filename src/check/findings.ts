import { compareText } from "../base/paths.ts";

export type FindingCode =
  | "UNDEFINED_NAME"
  | "MISSING_MODULE"
  | "MISSING_EXPORT"
  | "MISSING_MEMBER"
  | "ARGUMENT_COUNT"
  | "UNKNOWN_KEYWORD"
  | "NONE_ITERATION"
  | "NOT_CALLABLE"
  | "TYPE_MISMATCH"
  | "SYNTAX_ERROR";

/** Something that is certainly wrong. */
export interface Finding {
  code: FindingCode;
  /** The name, specifier or keyword at fault, as it is written. */
  name: string;
  path: string;
  line: number;
  message: string;
  /** Replacements for `name`, best first. */
  suggestions: string[];
}

/** A name that was not found, and may exist all the same. */
export interface Unknown {
  name: string;
  path: string;
  line: number;
  reason: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface CheckReport {
  findings: Finding[];
  unknown: Unknown[];
  skipped: Skipped[];
  /** `names` were found to exist; `untyped` ones are members of values whose type is not known. */
  checked: { files: number; names: number; untyped: number };
}

export function emptyReport(): CheckReport {
  return { findings: [], unknown: [], skipped: [], checked: { files: 0, names: 0, untyped: 0 } };
}

export function byPlace(a: { path: string; line: number }, b: { path: string; line: number }): number {
  return compareText(a.path, b.path) || a.line - b.line;
}

/** One line of a text reply. */
export function describeFinding(finding: Finding): string {
  return `${finding.path}:${finding.line} ${finding.code} ${messageWithAdvice(finding)}`;
}

export function messageWithAdvice({ message, suggestions }: Finding): string {
  return suggestions.length > 0 ? `${message} Did you mean ${suggestions.join(", ")}?` : message;
}
