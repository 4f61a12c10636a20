// A secret that is a symlink, as `.env` often is, makes a secret of the file that it leads to.
import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { BoundedCache } from "../base/collections.ts";
import { unlessUnreachable } from "../base/errors.ts";
import { childPath } from "../base/paths.ts";
import type { Config } from "./config.ts";
import { relativeToRoot } from "./containment.ts";
import { isTooRecent, stampOf } from "./disk.ts";
import { isAlwaysIgnored, restrictedBy } from "./patterns.ts";

// Such links are mostly ignored by git, so no listing has them, and every call has to look for itself.
const MAX_FOLDERS = 200;

const listings = new BoundedCache<string, Dirent[]>(20_000, (entries) => entries.length + 1);

export function withLinkedSecrets(root: string, config: Config): Config {
  const links = linksNearTop(root);
  if (links.length === 0) return config;
  const isRestricted = restrictedBy(config);
  const patterns = links.flatMap((link) => {
    const target = unlessUnreachable(() => realpathSync.native(join(root, link)));
    const path = target && relativeToRoot(root, target);
    if (!path || !isRestricted(statSync(target).isDirectory() ? `${link}/` : link)) return [];
    return `/${path.replace(/[*?[\] ]/g, "\\$&")}`;
  });
  if (patterns.length === 0) return config;
  return { ...config, restrictions: [...config.restrictions, { file: undefined, prefix: "", patterns }] };
}

/** The symlinks in the shallowest folders. */
function linksNearTop(root: string): string[] {
  const links: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of unlessUnreachable(() => foldersAndLinksIn(join(root, folder))) ?? []) {
      const path = childPath(folder, entry.name);
      if (entry.isSymbolicLink()) links.push(path);
      else if (folders.length < MAX_FOLDERS) folders.push(path);
    }
  }
  return links;
}

function foldersAndLinksIn(folder: string): Dirent[] {
  const read = (): Dirent[] =>
    readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => (entry.isDirectory() || entry.isSymbolicLink()) && !isAlwaysIgnored(entry.name),
    );
  const stats = statSync(folder);
  return isTooRecent(stats, Date.now()) ? read() : listings.get(`${folder} ${stampOf(stats)}`, read);
}
