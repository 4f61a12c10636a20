import type { Code } from "./code/code.ts";
import { type Framework, methodNamed } from "./framework.ts";
import { joinPaths } from "./site.ts";

export const spring: Framework = {
  family: "java",
  sign: ["Mapping", /@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b/],
  text: /@\w+Mapping\b|@RestController/,

  read({ classes }, site) {
    const { flow } = site;
    const pathsOf = (mapping: Code | undefined): string[] => {
      const paths = flow.texts(mapping?.argument(0, "value", "path"));
      return paths.length > 0 ? paths : [""];
    };
    for (const type of classes) {
      // Mappings elsewhere are inherited by a controller, or describe a client.
      if (!type.decorators.some(({ name }) => name.endsWith("Controller"))) continue;
      const lineage = flow.lineage(type);
      const bases = pathsOf(lineage.map((each) => each.decorator("RequestMapping")).find(Boolean));
      for (const declared of lineage.flatMap(({ methods }) => methods)) {
        const handler = declared.scope === type ? declared : flow.method(type, declared.name);
        for (const at of declared.decorators) {
          const verb = /^(\w+)Mapping$/.exec(at.name)?.[1] ?? "";
          const methods =
            verb === "Request" ? site.methods(at.fields.get("method")) : [methodNamed(verb) ?? []].flat();
          for (const path of bases.flatMap((base) => pathsOf(at).map((own) => joinPaths(base, own))))
            site.route({ methods, path, at, handler });
        }
      }
    }
  },
};
