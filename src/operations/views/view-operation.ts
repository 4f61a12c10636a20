// The operations of this folder show the index in the shapes that the replaced tools' users expect.
// They are no CLI verbs, and load only with a toolset that needs them.
import * as z from "zod";
import type { IndexView } from "../../index/view.ts";
import { type Call, type Operation, defineOperation } from "../operation.ts";

/**
 * An operation that only reads, and whose data an adapter turns into the reply. `covered` names the files
 * that the data draws on.
 */
export function defineView<Shape extends z.ZodRawShape, Data>(
  name: string,
  shape: Shape,
  read: (view: IndexView, input: z.output<z.ZodObject<Shape>>, call: Call) => Data | Promise<Data>,
  covered?: (data: Data) => readonly string[],
): Operation<z.ZodObject<Shape>, Data> {
  return defineOperation({
    name,
    summary: name,
    effect: "read",
    input: z.object(shape),
    async run(call, input) {
      const data = await read(await call.view(), input, call);
      return { data, text: "", covers: covered?.(data) };
    },
  });
}
