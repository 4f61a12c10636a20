import { wordSet } from "../../base/text.ts";
import type { CheckedProject, Miss } from "../../model/checks.ts";
import { excuseOnJvm } from "../../syntax/jvm-builds.ts";
import { knownBases } from "../../syntax/library-bases.ts";
import { plainRules } from "../../syntax/plain-rules.ts";

const OF_EVERY_OBJECT = wordSet(
  "equals hashCode toString getClass clone finalize notify notifyAll wait compareTo close run",
);
const OF_ENUMS = wordSet("name ordinal values valueOf getDeclaringClass describeConstable");
const JAVA_LANG =
  wordSet(`Appendable AutoCloseable Boolean Byte Character CharSequence Class ClassLoader ClassValue Cloneable Comparable
  Deprecated Double Enum Float FunctionalInterface IO InheritableThreadLocal Integer Iterable Long Math Module ModuleLayer Number Object
  Override Package Process ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue
  SecurityManager Short StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread
  ThreadDeath ThreadGroup ThreadLocal Throwable Void _ super this`);
const inherits = knownBases({
  "Serializable Cloneable Comparable RandomAccess (?:Auto)?Closeable Runnable EventListener": "",
  Iterable: "iterator forEach spliterator",
  Iterator: "hasNext next remove forEachRemaining",
  "Throwable Error (?:Runtime|IO|IllegalArgument|IllegalState|UnsupportedOperation)?Exception": `getMessage getCause initCause
    getLocalizedMessage printStackTrace fillInStackTrace getStackTrace setStackTrace addSuppressed getSuppressed`,
});

export const checks = plainRules({
  declarations: {
    mayInherit: (base, { name }) => inherits(base, name),
    predeclared: JAVA_LANG,
    isImplicit: (name, types) =>
      OF_EVERY_OBJECT.has(name) ||
      types.some(
        ({ kind, signature }) =>
          (kind === "enum" && OF_ENUMS.has(name)) ||
          (signature.includes("@interface") && name === "annotationType") ||
          (name === "constructor" && /\brecord\b/.test(signature)),
      ),
    excuse(miss, project, types) {
      const generated = [...types.map(({ file }) => file.path), miss.path].find((path) =>
        project.text(path)?.includes("import lombok"),
      );
      if (generated && !miss.isSlip) return `Lombok may add it in ${generated}`;
      return miss.sought === "member" ? undefined : excuseType(miss, project);
    },
  },
});

function excuseType(miss: Miss, project: CheckedProject): string | undefined {
  const { sought, name, path, isSlip } = miss;
  const isType = /^\p{Lu}/u.test(name);
  if (sought === "name" && !isSlip) {
    if (/(?:Exception|Error)$/.test(name)) return "it may be one of java.lang";
    const wildcards = project.text(path)?.matchAll(/^import\s+(?:module|(static\s+)?([\w.]+)\.\*)/gm) ?? [];
    for (const [, isStatic, from = ""] of wildcards) {
      const folder = from.replaceAll(".", "/");
      const isOwn = project.paths.some((each) => each.includes(isStatic ? `${folder}.java` : `${folder}/`));
      if (!isOwn && (isType || isStatic)) return `${from} may have it`;
    }
  }
  return sought === "name" && !isType ? undefined : excuseOnJvm(miss, project);
}
