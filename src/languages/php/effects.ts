import type { EffectRules } from "../../model/effects.ts";

/** What the project does not declare has its full name, which begins with a backslash. */
const named = (names: string): RegExp => new RegExp(String.raw`^\\(?:${names})$`, "i");

export const effects: EffectRules = {
  calls: {
    "filesystem-read": named(
      "fopen|fread|fgets|fgetcsv|file|file_get_contents|file_exists|readfile|is_(?:file|dir)|scandir|glob|opendir",
    ),
    "filesystem-write": named(
      "fwrite|fputs|fputcsv|file_put_contents|unlink|rename|copy|mkdir|rmdir|touch|chmod|tempnam|move_uploaded_file",
    ),
    "network-read": named(
      "curl_(?:multi_)?exec|p?fsockopen|stream_socket_client|socket_(?:read|recv|connect)",
    ),
    "network-write": named("mail|socket_(?:write|send)"),
    "database-read": named(String.raw`(?:mysqli|pg)_(?:query|fetch_\w+)`),
    "database-write": named("mysqli_stmt_execute|pg_(?:execute|insert|update|delete)"),
    "process-spawn": named("exec|shell_exec|system|passthru|popen|proc_open|pcntl_(?:fork|exec)"),
    locking: named("flock|sem_acquire"),
    transaction: named("mysqli_(?:begin_transaction|commit|rollback)"),
  },
  methods: {
    "database-read": /^fetch(?:All|Column|Object|_assoc|_all|Associative)$/,
    "database-write": /^execute(?:Statement|Update)$/,
    transaction: /^(?:beginTransaction|begin_transaction|commit|roll[Bb]ack)$/,
  },
  dynamic: named("eval|call_user_func(?:_array)?"),
};
