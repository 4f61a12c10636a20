import { PleatError } from "../base/errors.ts";
import type { Ladder } from "../read/answer.ts";

/** In the JSON of any reply or error. */
export interface Noticed {
  /** What happened to the project apart from the call itself, such as a recovery. */
  notices?: string[];
}

/** What the caller must hear whatever they asked for. It goes to standard error, and into the next reply. */
export class Notices {
  /** Those that no reply has told yet. */
  waiting: string[] = [];

  add(notice: string): void {
    this.waiting.push(notice);
    process.emitWarning(notice);
  }

  /** At every step, so that the budget counts them. */
  inReply(ladder: Ladder<unknown>): Ladder<unknown> {
    const notices = this.waiting;
    if (notices.length === 0) return ladder;
    return {
      steps: ladder.steps,
      at(step) {
        const answer = ladder.at(step);
        const text = answer.isForPrograms ? answer.text : [...notices, answer.text].join("\n");
        const { data } = answer;
        const isRecord = typeof data === "object" && data !== null && !Array.isArray(data);
        return { ...answer, text, data: isRecord ? { notices, ...data } : data };
      },
    };
  }

  inError(error: PleatError): PleatError {
    const notices = this.waiting;
    if (notices.length === 0) return error;
    return new PleatError(error.code, [error.message, ...notices].join("\n"), { ...error.details, notices });
  }

  /** Forgets those that a reply has told in full. A small budget may have cut the rest. */
  sent(text?: string): void {
    this.waiting = this.waiting.filter((notice) => text !== undefined && !text.includes(notice));
  }
}

export function noticesIn(data: unknown): string[] {
  return (data as Noticed | undefined)?.notices ?? [];
}
