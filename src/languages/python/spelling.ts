// What Python reads from the spelling of a name.
import { wordSet } from "../../base/text.ts";
import type { Outline } from "../../model/facts.ts";

export const KEYWORDS =
  wordSet(`False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda nonlocal not or pass raise return try while with yield`);

/** Whether `from module import *` takes the name. */
export function isPublicName(name: string, { module }: Outline): boolean {
  return module.wildcardNames?.includes(name) ?? !name.startsWith("_");
}
