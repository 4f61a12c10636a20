import { CERTAIN, likely } from "../../model/liveness.ts";
import { classLiveness } from "../../syntax/class-liveness.ts";

const CALLED_BY_THE_RUNTIME =
  /^(?:equals|hashCode|toString|clone|finalize|compareTo|(?:read|write)Object|readObjectNoData|readResolve|writeReplace|(?:pre|agent)main)$/;

export const liveness = classLiveness({
  entry: "main",
  inertAnnotations:
    /@(?:Override|Deprecated|SuppressWarnings|FunctionalInterface|SafeVarargs|Nullable|No[nt][Nn]ull)\b(?:\([^)]*\))?/g,
  plainBases: /\b(?:Serializable|Cloneable|Comparable|RandomAccess|\w*Exception|Error)$/,
  useOf({ name, kind }, head) {
    if (kind !== "method") return undefined;
    if (CALLED_BY_THE_RUNTIME.test(name) || /@Override\b/.test(head)) return CERTAIN;
    return /\bnative\b/.test(head) || (/^(?:get|set|is)\p{Lu}/u.test(name) && /\bpublic\b/.test(head))
      ? likely("native code or reflection may use it")
      : undefined;
  },
});
