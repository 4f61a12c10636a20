import { wordSet } from "../../base/text.ts";
import type { CheckedProject, Miss } from "../../model/checks.ts";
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
  ThreadDeath ThreadGroup ThreadLocal Throwable Void _`);
const GENERATED_NAME = /^(?:R|BR|BuildConfig|Dagger\w+|Immutable\w+|Q\p{Lu}\w+)$|\p{Ll}_(?:\p{Lu}|$)/u;
const GENERATORS =
  /annotationProcessor|kapt|protobuf|antlr|javacc|jflex|avro|thrift|jooq|openapi|swagger|jaxb|xjc|modello|generated-?\/?s|templating|android/i;

export const checks = plainRules({
  declarations: {
    plainBases: /\b(?:Serializable|Cloneable|Comparable|RandomAccess|(?:Auto)?Closeable|Runnable)$/,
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
      if (generated) return `Lombok may add it in ${generated}`;
      return miss.sought === "member" ? undefined : excuseType(miss, project);
    },
  },
});

function excuseType({ sought, name, path, isSlip }: Miss, project: CheckedProject): string | undefined {
  const isType = /^\p{Lu}/u.test(name);
  if (isSlip) return undefined;
  if (sought === "name") {
    if (/(?:Exception|Error)$/.test(name)) return "it may be one of java.lang";
    const wildcards = project.text(path)?.matchAll(/^import\s+(?:module|(static\s+)?([\w.]+)\.\*)/gm) ?? [];
    for (const [, isStatic, from = ""] of wildcards) {
      const folder = from.replaceAll(".", "/");
      const isOwn = project.paths.some((each) => each.includes(isStatic ? `${folder}.java` : `${folder}/`));
      if (!isOwn && (isType || isStatic)) return `${from} may have it`;
    }
    if (!isType) return undefined;
  }
  if (GENERATED_NAME.test(name)) return "it may be generated";
  const builds = ["pom.xml", "build.gradle", "build.gradle.kts"].flatMap((each) => project.filesNamed(each));
  const generating = builds.find((build) => GENERATORS.test(project.text(build) ?? ""));
  if (generating) return `${generating} may generate it`;
  const other = project.filesMentioning(name).find((each) => /\.(?:kt|groovy|scala)$/.test(each));
  return other && `${other} may declare it`;
}
