import { existsSync } from "node:fs";
import * as z from "zod";
import type { Engine } from "../engine.ts";
import { defineOperation } from "../operation.ts";
import { type RelayedAnswer, warnUnrecorded } from "./recorder.ts";

/** A call whose reply an adapter made from the data of other operations. */
export interface RelayedCall {
  readonly name: string;
  readonly input: unknown;
  readonly reply: string;
  readonly isFailure: boolean;
  /** Whether `covers` would have been written, rather than read. */
  readonly writes: boolean;
  readonly covers: readonly string[];
}

const anyInput = z.object({});

/**
 * Counts it in the project's stats, as an operation that answers with that reply. Nobody waits for this,
 * as the engine may be busy with a long call; closing the engine does.
 */
export function recordRelayed(engine: Engine, call: RelayedCall): void {
  // Recording would bring the folder of a deleted project back.
  if (!existsSync(engine.root)) return;
  const { name, input, reply, isFailure, writes, covers } = call;
  const answer: RelayedAnswer = { data: undefined, text: reply, covers, isFailure };
  const operation = defineOperation({
    name,
    summary: name,
    effect: writes ? "write" : "read",
    input: anyInput,
    run: () => Promise.resolve(answer),
  });
  engine.invoke(operation, input, { format: "text" }).catch(warnUnrecorded);
}
