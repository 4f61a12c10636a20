import * as z from "zod";
import type { IndexView } from "../../src/index/view.ts";
import { Engine } from "../../src/operations/engine.ts";
import { defineOperation } from "../../src/operations/operation.ts";
import { readingLibraries } from "../../src/operations/reading-libraries.ts";

/** Indexes a folder, and lends its view to a benchmark that needs more than one reply holds. */
export async function withView<T>(root: string, work: (view: IndexView) => T | Promise<T>): Promise<T> {
  const engine = new Engine({ project: root, surface: "library", mayRun: false });
  const operation = defineOperation({
    name: "benchmark",
    summary: "",
    effect: "read",
    input: z.object({}),
    run: async (call) => ({ data: await work(await readingLibraries(call).view()), text: "" }),
  });
  try {
    return (await engine.invoke(operation, {}, { format: "json", isUnrecorded: true })).data;
  } catch (error) {
    throw (error as Error).cause ?? error;
  } finally {
    await engine.close();
  }
}
