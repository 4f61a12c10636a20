import { uniqueBy } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import { FILE_KEY, fingerprintOf } from "../../index/change-log.ts";
import { isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { Item } from "./selection.ts";

export interface Removal {
  readonly path: string;
  /** Absent where the whole file is gone. */
  readonly symbol?: { readonly key: number; readonly label: string };
}

export interface Changes {
  readonly items: (Item & { readonly change: "added" | "changed" })[];
  readonly removed: Removal[];
}

/** The net difference: what came and went again, or was changed back, is not in it. */
export function changesSince(view: IndexView, version: number, scope: string, level: number): Changes {
  const earliest = uniqueBy(view.changesSince(version), ({ path, key }) => `${key} ${path}`).filter(
    ({ path }) => isWithin(scope, path),
  );
  const changes: Changes = { items: [], removed: [] };
  for (const { path, key, label, before } of earliest) {
    const isFile = key === FILE_KEY;
    if (level === 0 && !isFile) continue;
    const file = view.files.get(path);
    const symbol = isFile ? undefined : view.outline(path)?.withKey(key);
    const now = isFile ? file?.hash : symbol && fingerprintOf(symbol);
    if (now === (before ?? undefined) || (symbol && (isLocal(symbol) || hasFlag(symbol, "implicit"))))
      continue;
    if (file && now !== undefined)
      changes.items.push({ file, symbol, change: before === null ? "added" : "changed" });
    else changes.removed.push({ path, ...(!isFile && { symbol: { key, label } }) });
  }
  return changes;
}
