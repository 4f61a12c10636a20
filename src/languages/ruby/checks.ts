import { directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import { plainRules } from "../../syntax/plain-rules.ts";

/** Any constant or method may be made at run time, so only what `require_relative` names is checked. */
export const checks = plainRules({
  declarations: {
    predeclared: new Set(),
    isImplicit: () => false,
    isUnchecked: () => true,
    excuse: () => undefined,
  },
  excuse({ name, path }, { disk }) {
    const target = joinPath(directoryOf(path), name);
    if (target === undefined) return "it lies outside the project";
    const beside = disk
      .list(`${disk.root}/${directoryOf(target)}`)
      .find((each) => each.startsWith(`${fileNameOf(target)}.`));
    return beside && `${beside} may be compiled or generated into it`;
  },
});
