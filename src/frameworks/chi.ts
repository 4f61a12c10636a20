import { type Framework, methodNamed } from "./framework.ts";

export const chi: Framework = {
  family: "go",
  sign: ["chi", /"github\.com\/go-chi\/chi/],
  text: /\bchi\.|\.(?:Route|Mount|Get|Post|Put|Patch|Delete)\("\//,

  read({ calls }, site) {
    const { flow } = site;
    for (const call of calls) {
      const { name, of: on, items } = call;
      const [first, second, third] = items;
      if (!on) continue;
      if (/^chi\.New(?:Router|Mux)$/.test(call.callee?.source ?? "")) site.router(call, { isRoot: true });
      else if (name === "Route" && second) site.plugIn(on, flow.text(first), second);
      else if (name === "Group") site.plugIn(on, "", first);
      else if (name === "Mount" && second) {
        site.mount({ parent: on, prefix: flow.text(first), child: second, mayBeWrapped: true });
      } else if (/^Method(?:Func)?$/.test(name) && third)
        site.route({ on, methods: site.methods(first), path: flow.text(second), at: call, handler: third });
      else if (/^[A-Z][a-z]+$/.test(name) && items.length === 2) {
        const method = methodNamed(name);
        if (!method) continue;
        const path = flow.text(first);
        const isEvident = path.startsWith("/") && call.script.text.includes("go-chi/chi");
        site.route({ on, methods: [method], path, at: call, handler: second, isEvident });
      }
    }
  },
};
