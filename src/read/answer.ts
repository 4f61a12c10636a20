import type { Shown } from "../store/grounding.ts";

/** One reply in both of its forms: `data` for programs, `text` for agents and people. */
export interface Answer<Data> {
  readonly data: Data;
  readonly text: string;
  /** The source that it holds, which patches may then be based on. */
  readonly shown?: readonly Shown[];
  /** The files that would have had to be read whole to learn the same. */
  readonly covers?: readonly string[];
  /** Nothing was found, or something is wrong: the CLI exits with 1. */
  readonly isNegative?: boolean;
  /** Its text is in a format for programs, to which no notice may be added. */
  readonly isForPrograms?: boolean;
}

/**
 * The same answer at rising sizes. Step 0 only says what was left out, and step `steps` is complete.
 * The largest that fits the budget is sent, so each step must name what it lacks.
 */
export interface Ladder<Data> {
  readonly steps: number;
  at(step: number): Answer<Data>;
}

export function asLadder<Data>(outcome: Answer<Data> | Ladder<Data>): Ladder<Data> {
  return "steps" in outcome ? outcome : { steps: 0, at: () => outcome };
}
