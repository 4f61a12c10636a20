import type { Use } from "../../model/liveness.ts";

const ODDS = ["certain", "likely", "possible"] as const;

/** A symbol, or a junction such as "every member of this name". */
export class UseNode {
  /** It counts as used no more surely than this one is: a method needs its type. */
  needs: UseNode | undefined;
  /** The surest way in which the root reaches it. Set by `spreadUse`. */
  use: Use | undefined;
  readonly uses = new Map<UseNode, Use>();

  /** Of several uses of one node, the surest is kept. */
  add(target: UseNode | undefined, use: Use | undefined): void {
    if (!target || !use) return;
    const known = this.uses.get(target);
    if (target !== this && (!known || ODDS.indexOf(use.odds) < ODDS.indexOf(known.odds)))
      this.uses.set(target, use);
  }
}

/** A path is as sure as its least sure step, whose reason it takes. */
export function spreadUse(root: UseNode): void {
  const queues: Record<Use["odds"], [UseNode, Use][]> = {
    certain: [[root, { odds: "certain" }]],
    likely: [],
    possible: [],
  };
  const waiting = new Map<UseNode, UseNode[]>();
  for (const [rank, odds] of ODDS.entries()) {
    for (const [node, use] of queues[odds]) {
      if (node.use) continue;
      if (node.needs && !node.needs.use) {
        if (!waiting.get(node.needs)?.push(node)) waiting.set(node.needs, [node]);
        continue;
      }
      node.use = use;
      for (const member of waiting.get(node) ?? []) queues[odds].push([member, use]);
      for (const [target, step] of node.uses) {
        const weaker = ODDS.indexOf(step.odds) > rank ? step : use;
        if (!target.use) queues[weaker.odds].push([target, weaker]);
      }
    }
  }
}
