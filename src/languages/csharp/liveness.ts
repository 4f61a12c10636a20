import { CERTAIN, likely } from "../../model/liveness.ts";
import { classLiveness } from "../../syntax/class-liveness.ts";

/** The compiler calls these for a loop, an `await`, a `using`, an initializer or an operator. */
const CALLED_BY_SYNTAX =
  /^(?:operator .*|this\[\]|finalizer|static constructor|Dispose(?:Async)?|Get(?:Async)?Enumerator|MoveNext(?:Async)?|GetAwaiter|GetResult|OnCompleted|Deconstruct|Add|GetPinnableReference|PrintMembers)$/;
const FOUND_BY_NAME =
  /^(?:Startup|Program|Configure\w*|Invoke(?:Async)?|Awake|Start|\w*Update|On\p{Lu}\w*|ShouldSerialize\w+|\w+(?:Controller|Attribute)|IsExternalInit)$/u;

export const liveness = classLiveness({
  entry: "Main",
  inertAnnotations:
    /\[(?:Obsolete|Serializable|Flags|Pure|MethodImpl|SuppressMessage|Debugger\w+)\b[^\]]*\]/g,
  plainBases: /\b(?:IDisposable|\w*Exception)$/,
  useOf({ name, kind }, head) {
    // The last is an interface's method, implemented under that interface's name.
    const isBound =
      kind === "method" && (/\b(?:override|partial|extern)\b/.test(head) || head.includes(`.${name}`));
    if (isBound || CALLED_BY_SYNTAX.test(name)) return CERTAIN;
    return FOUND_BY_NAME.test(name) ? likely("a framework may find it by its name") : undefined;
  },
});
