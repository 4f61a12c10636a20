import type { CheckedProject } from "../../model/checks.ts";
import { plainRules } from "../../syntax/plain-rules.ts";

/** Only classes are checked, as magic methods and extensions may give any other name a meaning. */
export const checks = plainRules({
  declarations: {
    predeclared: new Set(),
    isImplicit: () => false,
    isUnchecked: ({ term }) =>
      !(term.op === "first" && term.items[0]?.op === "member" && term.items[0].name.startsWith("class ")),
    spell: (key) => key.replace(/^class /, ""),
    excuse({ name, path, reference }, project) {
      const last = reference?.term.op === "first" ? reference.term.items.at(-1) : undefined;
      const full = last?.op === "global" ? last.name.slice(1) : "";
      if (!ownPrefixes(project).some((prefix) => full.startsWith(prefix)))
        return "a library may share the namespace";
      const text = project.text(path) ?? "";
      if (new RegExp(`\\b${name}(?:\\\\|::class\\b)|@\\w*${name}\\b`).test(text))
        return "it may be a namespace, or a class that is only named";
      const declares = new RegExp(
        `\\b(?:class|interface|trait|enum)\\s+${name}\\b|\\bclass_alias\\([^;]*\\b${name}\\b`,
        "i",
      );
      const namespace = full.slice(0, -name.length - 1);
      const other = project
        .filesMentioning(name)
        .find((each) => declares.test(project.text(each) ?? "") && project.text(each)?.includes(namespace));
      return other && `${other} may declare it`;
    },
  },
});

/** The namespaces that Composer loads from this project. */
function ownPrefixes(project: CheckedProject): string[] {
  const tables = project
    .filesNamed("composer.json")
    .flatMap((path) => project.text(path)?.match(/"psr-4"\s*:\s*\{[^}]*/g) ?? []);
  return tables
    .flatMap((table) => table.match(/(?<=")(?:\w+\\\\)+(?="\s*:)/g) ?? [])
    .map((prefix) => prefix.replaceAll("\\\\", "\\"));
}
