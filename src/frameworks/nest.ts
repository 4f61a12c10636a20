import { ancestorsOf, childPath, isWithin } from "../base/paths.ts";
import type { Code, Script } from "./code/code.ts";
import { type Framework, methodNamed } from "./framework.ts";
import { type Site, joinPaths } from "./site.ts";

export const nest: Framework = {
  family: "javascript",
  sign: ["nestjs", /["']@nestjs\//],
  text: /@Controller\(/,

  read(script, site) {
    const { flow } = site;
    const setUp = setUpOf(script, site);
    const prefixing = setUp.find(({ name }) => name === "setGlobalPrefix");
    const excluded = flow
      .texts(flow.field(prefixing?.items[1], "exclude"))
      .map((path) => joinPaths("/", path));
    const versioning = setUp.find(
      ({ name, source }) => name === "enableVersioning" && /URI|\(\)$/.test(source),
    );
    for (const type of script.classes) {
      const controller = type.decorator("Controller");
      if (!controller) continue;
      const [given] = controller.items;
      const base = flow.origins(given)[0]?.is === "record" ? flow.field(given, "path") : given;
      for (const handler of flow.lineage(type).flatMap(({ methods }) => methods)) {
        const version =
          handler.decorator("Version")?.items[0] ??
          flow.field(given, "version") ??
          flow.field(versioning?.items[0], "defaultVersion");
        const isVersioned = versioning && version && version.name !== "VERSION_NEUTRAL";
        const versions = isVersioned ? flow.texts(version).map((each) => `v${each}`) : [""];
        for (const at of handler.decorators) {
          const method = at.name === "Sse" ? "GET" : methodNamed(at.name);
          if (!method) continue;
          const [starts = [], ends = []] = [base, at.items[0]].map((each) =>
            each ? flow.texts(each) : [""],
          );
          for (const path of starts.flatMap((start) => ends.map((end) => joinPaths("/", start, end)))) {
            const prefix = excluded.includes(path) ? "" : flow.text(prefixing?.items[0]);
            for (const each of versions)
              site.route({ methods: [method], path: joinPaths(prefix, each, path), at, handler });
          }
        }
      }
    }
  },
};

/** The calls in the `main.ts` that is nearest above a controller. */
function setUpOf({ path }: Script, { flow: { project } }: Site): readonly Code[] {
  const mains = ancestorsOf(path).map((folder) => childPath(folder, "main.ts"));
  const main =
    mains.find((each) => project.text(each) !== undefined) ??
    project.paths.find((each) => each.endsWith("/main.ts") && isWithin(path.split("/")[0] ?? "", each));
  return (main === undefined ? undefined : project.script(main)?.calls) ?? [];
}
