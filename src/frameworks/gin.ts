// gin and echo, which differ in how a router is made and in where the handler stands among its middleware.
import type { Code } from "./code/code.ts";
import { type Framework, methodNamed } from "./framework.ts";

function withGroups(
  sign: Framework["sign"],
  maker: RegExp,
  pick: (handlers: Code[]) => Code | undefined,
): Framework {
  return {
    family: "go",
    sign,
    text: /\b(?:gin|echo)\.(?:New|Default)\(|\.(?:Group|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any)\(/,

    read({ calls, text }, site) {
      // A project may use both.
      if (/gin-gonic\/gin|labstack\/echo/.test(text) && !sign?.[1].test(text)) return;
      for (const call of calls) {
        const { name, of: on, items } = call;
        const isListed = /^(?:Handle|Add|Match)$/.test(name) && items.length > 2;
        const [pattern, ...handlers] = items.slice(Number(isListed));
        if (maker.test(call.callee?.source ?? "")) site.router(call, { isRoot: true, keepsSlash: true });
        if (!on || !pattern) continue;
        if (name === "Group" && pattern.is !== "function") site.group(call, site.flow.text(pattern));
        const method = /^(?:[A-Z]+|Any)$/.test(name) ? methodNamed(name) : undefined;
        if (handlers.length === 0 || !(method ?? isListed)) continue;
        const methods = method ? [method] : site.methods(items[0]);
        const isEvident = method !== undefined && name !== "Any";
        site.route({
          on,
          methods,
          path: site.flow.text(pattern),
          at: call,
          handler: pick(handlers),
          isEvident,
        });
      }
    },
  };
}

export const gin = withGroups(["gonic", /"github\.com\/gin-gonic\/gin"/], /^gin\.(?:New|Default)$/, (all) =>
  all.at(-1),
);
export const echo = withGroups(["labstack", /"github\.com\/labstack\/echo/], /^echo\.New$/, (all) => all[0]);
