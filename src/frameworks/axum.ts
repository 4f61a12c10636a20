import { type Framework, methodNamed } from "./framework.ts";

export const axum: Framework = {
  family: "rust",
  sign: ["axum", /\baxum::/],
  text: /Router::|\.(?:route|nest|merge)\(/,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, items } = call;
      const [first, second] = items;
      if (name === "new" && on?.name.endsWith("Router")) site.router(call, { isRoot: true });
      else if (name === "nest" && second) site.mount({ parent: on, prefix: flow.text(first), child: second });
      else if (name === "merge" && first) site.mount({ parent: on, prefix: "", child: first });
      else if (name === "route" && on) {
        for (const { name: verb, items: given } of flow.origins(second).flatMap(({ chain }) => chain)) {
          const method = methodNamed(verb.replace(/_service$/, ""));
          if (method && given.length > 0)
            site.route({
              on,
              methods: [method],
              path: flow.text(first),
              at: call,
              handler: given[0],
              isEvident: true,
            });
        }
      }
    }
  },
};
