import type { FileOutline } from "../index/outline.ts";
import type { SourceText } from "../index/source-text.ts";
import type { ProjectState } from "../libraries/project-state.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import type { FindingCode } from "./findings.ts";

/** The file that is being checked, with all that it can see. */
export interface Subject {
  readonly file: FileOutline;
  readonly source: SourceText;
  readonly state: ProjectState;
  readonly resolver: DeepResolver;
  readonly isTyped: boolean;
}

export type Judgement =
  | { readonly is: "sound" | "untyped" }
  | { readonly is: "unknown"; readonly name: string; readonly reason: string }
  | {
      readonly is: "fault";
      readonly code: FindingCode;
      readonly name: string;
      readonly message: string;
      readonly suggestions: string[];
    };

export const SOUND: Judgement = { is: "sound" };
export const UNTYPED: Judgement = { is: "untyped" };

/** Why a name that the code tests for, or imports in an attempt, is no finding. */
export const ALLOWED_FOR = "it was not found, and the code allows for that";

export function fault(
  code: FindingCode,
  name: string,
  message: string,
  suggestions: string[] = [],
): Judgement {
  return { is: "fault", code, name, message, suggestions };
}

export function unknown(name: string, reason: string): Judgement {
  return { is: "unknown", name, reason };
}
