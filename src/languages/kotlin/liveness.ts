import { CERTAIN, likely } from "../../model/liveness.ts";
import { classLiveness } from "../../syntax/class-liveness.ts";

export const liveness = classLiveness({
  entry: "main",
  inertAnnotations:
    /@(?:Deprecated|Suppress|OptIn|Throws|Jvm(?:Name|Overloads|Static|Field|Inline))\b(?:\([^)]*\))?/g,
  plainBases: /\b(?:Serializable|Comparable|\w*Exception|Error|Throwable)$/,
  useOf({ name, file }, head) {
    // An operator is called by its sign, and a script runs as a whole.
    if (/\b(?:override|operator|actual|external)\b|\bcompanion\b/.test(head) || file.path.endsWith(".kts"))
      return CERTAIN;
    if (name === "constructor" || name === "object") return CERTAIN;
    return /^(?:\w+ )*va[lr] /.test(head) && !/\bprivate\b/.test(head)
      ? likely("destructuring, Java or a serializer may use it")
      : undefined;
  },
});
