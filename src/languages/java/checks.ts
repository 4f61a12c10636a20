import type { CheckedProject, Miss } from "../../model/checks.ts";
import { excuseOnJvm } from "../../syntax/jvm-builds.ts";
import { plainRules } from "../../syntax/plain-rules.ts";
import { JAVA_LANG, OF_ENUMS, OF_EVERY_OBJECT, inherits, standardMembers } from "./standard-library.ts";

export const checks = plainRules({
  rootTypes: { instance: "Object" },
  declarations: {
    mayInherit: (base, { name }) => inherits(base, name),
    standardMembers,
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
      if (miss.isStandard)
        return project.text(miss.path)?.includes("@ExtensionMethod") ? "Lombok may add it" : undefined;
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
