import type { EffectRules } from "../../model/effects.ts";

/** A constant is first sought in the modules around its use, whose names then precede it. */
const named = (names: string): RegExp => new RegExp(String.raw`^(?:\w+::)*(?:${names})$`);

export const effects: EffectRules = {
  calls: {
    "filesystem-read": named(
      String.raw`(?:File|IO)\.(?:open|(?:bin)?read|readlines|foreach|exist\?|file\?|directory\?|stat|size)|Dir\.(?:glob|entries|children|each_child)|YAML\.(?:safe_)?load_file`,
    ),
    "filesystem-write": named(
      String.raw`(?:File|IO)\.(?:(?:bin)?write|delete|unlink|rename|chmod|symlink)|Dir\.(?:mkdir|rmdir|mktmpdir)|FileUtils\.\w+|Tempfile\.create`,
    ),
    "network-read": named(
      String.raw`Net(?:::|\.)HTTP\.(?:get\w*|start)|URI\.open|TCPSocket\.open|(?:Faraday|HTTParty)\.get`,
    ),
    "network-write": named(String.raw`(?:Net(?:::|\.)HTTP|Faraday|HTTParty)\.(?:post\w*|put|patch|delete)`),
    "process-spawn": named(
      String.raw`(?:Kernel\.|Process\.)?(?:system|exec|spawn|fork)|IO\.popen|Open3\.\w+`,
    ),
  },
  methods: {
    "database-read": /^(?:find_by\w*!?|find_each|pluck|where)$/,
    "database-write": /^(?:(?:save|create|update|destroy)!|(?:update|delete|destroy|insert|upsert)_all)$/,
    locking: /^(?:synchronize|with_lock|flock)$/,
    transaction: /^transaction$/,
  },
  dynamic: named("eval|load"),
};
