import type { EffectRules } from "../../model/effects.ts";

/** A function of a module, whether that is imported by name, as a namespace or by default. */
function from(modules: string, functions: string): string {
  return `(?:node:)?(?:${modules})(?:\\.default)?(?:[./]promises)?(?:\\.default)?\\.(?:${functions})(?:Sync)?`;
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|")})$`);
}

const FILES = "fs|fs-extra|graceful-fs|Deno";
const CLIENTS = "axios|got|ky|superagent";

export const effects: EffectRules = {
  calls: {
    "filesystem-read": anyOf(
      from(FILES, "read\\w*|open\\w*|[lf]?stat|exists|access|realpath|createReadStream"),
    ),
    "filesystem-write": anyOf(
      from(
        FILES,
        "write\\w*|appendFile|unlink|rm|rmdir|remove|mkdir|mkdtemp|rename|copyFile|cp|ch(?:mod|own)",
      ),
      from(FILES, "(?:sym)?link|truncate|createWriteStream"),
    ),
    "network-read": anyOf(
      "(?:(?:globalThis|window)\\.)?(?:fetch|WebSocket|EventSource|XMLHttpRequest)",
      `(?:node-fetch|${CLIENTS})(?:\\.default)?`,
      from("https?|http2|net|tls|undici", "get|request|fetch|connect|create(?:Connection|Server)"),
      from(CLIENTS, "get|head|request"),
    ),
    "network-write": anyOf("navigator\\.sendBeacon", from(CLIENTS, "post|put|patch|delete")),
    "database-read":
      /^(?:pg|mysql2?|better-sqlite3|node:sqlite|mongodb|@prisma\/client)\b.*\.(?:query|find\w*)$/,
    "database-write":
      /^(?:pg|mysql2?|better-sqlite3|node:sqlite|mongodb|@prisma\/client)\b.*\.(?:exec\w*|create|update|delete)$/,
    "process-spawn": anyOf(
      from("child_process|execa|Bun", "exec|execFile|execa|spawn|fork"),
      "cross-spawn(?:\\.\\w+)*",
    ),
    locking: /^(?:navigator\.locks\.request|Atomics\.wait\w*)$/,
  },
  methods: {
    "filesystem-read": /^readFile(?:Sync)?$/,
    "filesystem-write": /^writeFile(?:Sync)?$/,
    "database-read": /^(?:query|find(?:One|Many|Unique|First))$/,
    "database-write": /^(?:upsert|(?:insert|update|delete|create)(?:One|Many))$/,
    locking: /^(?:acquire|lock|runExclusive)$/,
    transaction: /^(?:\$?transaction|(?:begin|start)Transaction|commit|rollback)$/,
  },
  dynamic: anyOf("eval|Function", from("vm", "runIn\\w+")),
};
