import type { EffectRules } from "../../model/effects.ts";

export const effects: EffectRules = {
  calls: {
    "filesystem-read": /^(?:std|tokio)\.fs\.(?:read\w*|\w*metadata|canonicalize|exists|File\.open)$/,
    "filesystem-write":
      /^(?:std|tokio)\.fs\.(?:write|copy|rename|hard_link|(?:create|remove|set)_\w+|File\.create\w*)$/,
    "network-read":
      /^(?:(?:std|tokio)\.net\.\w+\.(?:connect\w*|bind|accept|recv\w*)|reqwest\.(?:\w+\.)*get)$/,
    "network-write":
      /^(?:(?:std|tokio)\.net\.\w+\.(?:send|write)\w*|reqwest\.(?:\w+\.)+(?:post|put|patch|delete))$/,
    "database-read": /^(?:sqlx|rusqlite|diesel)\.(?:\w+\.)*(?:fetch_\w+|query_(?:row|map)|load)$/,
    "database-write": /^(?:sqlx|rusqlite|diesel)\.(?:\w+\.)*execute\w*$/,
    "process-spawn": /^(?:std|tokio)\.process\.Command\.new$/,
    locking: /^(?:std\.sync|tokio\.sync|parking_lot)\.(?:Mutex|RwLock)\.(?:try_)?(?:lock|read|write)$/,
    transaction: /^(?:sqlx|rusqlite|diesel)\.(?:\w+\.)*(?:begin|transaction|commit|rollback)$/,
  },
  methods: {
    "database-read": /^(?:fetch_(?:one|all|optional)|query_row)$/,
    locking: /^(?:try_)?lock$/,
    transaction: /^(?:commit|rollback)$/,
  },
  dynamic: /^libloading\./,
  throwing: /^std\.panic\.(?:panic_any|resume_unwind)$/,
};
