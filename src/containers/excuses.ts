import { ancestorsOf, childPath } from "../base/paths.ts";
import { escapeRegExp } from "../base/text.ts";
import type { CheckedProject } from "../model/checks.ts";
import { COMPONENT_FILE } from "./index.ts";

/** Why a component may use a name that it does not declare. */
export function excuseInComponent(name: string, path: string, project: CheckedProject): string | undefined {
  if (!COMPONENT_FILE.test(path)) return undefined;
  const manifests = ancestorsOf(path).map((folder) => project.text(childPath(folder, "package.json")) ?? "");
  if (manifests.some((text) => /"(?:nuxt|unplugin-auto-import|astro-auto-import)"/.test(text)))
    return "the build may import it by itself";
  const registration = new RegExp(
    `\\b(?:globalProperties|Vue\\.prototype|(?:Vue|app)\\.mixin)\\b[^]*\\b${escapeRegExp(name)}\\b`,
  );
  const registrar = project
    .filesMentioning(name)
    .find((other) => registration.test(project.text(other) ?? ""));
  return registrar && `${registrar} may give it to every template`;
}
