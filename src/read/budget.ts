import { PleatError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { fitsBudget } from "../base/tokens.ts";
import type { Answer, Ladder } from "./answer.ts";

export type Format = "text" | "json";

// Text this much longer than its budget is not worth counting. No source code packs so well.
const MAX_CHARACTERS_PER_TOKEN = 16;
// Steps that cost nothing, such as blank lines, can outnumber the tokens, but not by this much.
const MAX_STEPS_PER_TOKEN = 4;

const SHORTEST_MESSAGE = 48;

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
    return (await fitsAsSent(render(answer, format), budget)) ? answer : undefined;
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

/** Shortens a failure's lists and message until it fits. Its code and first words always stay. */
export async function fitErrorToBudget(
  error: PleatError,
  budget: number,
  format: Format,
): Promise<PleatError> {
  for (let current = error, share = 0.8; ; share *= 0.8) {
    const sent =
      format === "json" ? JSON.stringify({ error: current }) : `${current.code}: ${current.message}`;
    if (current.message.length <= SHORTEST_MESSAGE || (await fitsAsSent(sent, budget))) return current;
    const details = Object.entries(error.details).map(([key, value]) => [
      key,
      Array.isArray(value) && format === "json" ? value.slice(0, Math.floor(value.length * share)) : value,
    ]);
    const length = Math.min(error.message.length, budget * MAX_CHARACTERS_PER_TOKEN) * share;
    const message = clip(error.message, Math.max(SHORTEST_MESSAGE, Math.floor(length)));
    current = new PleatError(error.code, message, Object.fromEntries(details) as Record<string, unknown>);
  }
}

/** The CLI adds a newline, which can make one token more or one fewer. */
async function fitsAsSent(text: string, budget: number): Promise<boolean> {
  if (text.length > budget * MAX_CHARACTERS_PER_TOKEN) return false;
  return (await fitsBudget(`${text}\n`, budget)) && fitsBudget(text, budget);
}
