import { PleatError } from "../base/errors.ts";
import { fitsBudget } from "../base/tokens.ts";
import type { Answer, Ladder } from "./answer.ts";

export type Format = "text" | "json";

// Text this much longer than its budget is not worth counting. No source code packs so well.
const MAX_CHARACTERS_PER_TOKEN = 16;
// Steps that cost nothing, such as blank lines, can outnumber the tokens, but not by this much.
const MAX_STEPS_PER_TOKEN = 4;

export function render<Data>(answer: Answer<Data>, format: Format): string {
  return format === "json" ? JSON.stringify(answer.data) : answer.text;
}

/** The largest step of a ladder that stays within the budget. */
export async function fitToBudget<Data>(
  ladder: Ladder<Data>,
  budget: number,
  format: Format,
): Promise<Answer<Data>> {
  const tryStep = async (step: number): Promise<Answer<Data> | undefined> => {
    const answer = ladder.at(step);
    // The CLI ends its output with a newline, which may be one more token.
    const sent = `${render(answer, format)}\n`;
    return sent.length <= budget * MAX_CHARACTERS_PER_TOKEN && (await fitsBudget(sent, budget))
      ? answer
      : undefined;
  };
  const mayAllFit = ladder.steps <= budget * MAX_STEPS_PER_TOKEN;
  const whole = mayAllFit ? await tryStep(ladder.steps) : undefined;
  if (whole) return whole;

  let best: Answer<Data> | undefined;
  let low = 0;
  let high = Math.min(ladder.steps - 1, budget);
  while (low <= high) {
    // Most steps cost several tokens, so the answer lies low, where trying is cheap too.
    const step = best ? (low + high + 1) >>> 1 : high >>> 3;
    const answer = await tryStep(step);
    if (answer) [best, low] = [answer, step + 1];
    else high = step - 1;
  }
  if (!best) throw new PleatError("LIMIT_EXCEEDED", `Raise the budget: ${budget} is too small.`);
  return best;
}

/** Cuts text that has no ladder, such as an error's message. */
export async function cutToBudget(text: string, budget: number): Promise<string> {
  let kept = text;
  for (let length = text.length; length > 0 && !(await fitsBudget(kept, budget));) {
    length = Math.min(Math.floor(length * 0.85), budget * MAX_CHARACTERS_PER_TOKEN);
    kept = length === 0 ? "" : `${text.slice(0, length)}…`;
  }
  return kept;
}
