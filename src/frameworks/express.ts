import type { Framework } from "./framework.ts";
import { VERB_CALLS, declareByVerb, mountArguments } from "./verbs.ts";

export const express: Framework = {
  family: "javascript",
  sign: ["express", /["']express(?:-promise-router)?["']/],
  text: new RegExp(`["']express|${VERB_CALLS.source}`),

  read({ calls }, site) {
    for (const call of calls) {
      const { name, of, items, callee } = call;
      if ((name === "express" && !of) || /^require\(.express.\)$/.test(callee?.source ?? ""))
        site.router(call, { isRoot: true });
      else if (/^(?:Promise|express)?Router$/.test(name)) site.router(call);
      else if (of && name === "use") mountArguments(site, call);
      else if (of && name === "route" && items.length === 1) site.group(call, site.flow.text(items[0]));
      else declareByVerb(site, call);
    }
  },
};
