import type { EffectRules } from "../../model/effects.ts";

/** A function of C's library, which C++ may reach from a namespace or through `std`. */
const named = (names: string): RegExp => new RegExp(String.raw`^(?:\w+::)*(?:std\.)?(?:${names})$`);

export const effects: EffectRules = {
  calls: {
    "filesystem-read": named(
      String.raw`f?open(?:at)?|fread|fgets|fscanf|pread|[fl]?stat|opendir|readdir|readlink|filesystem\.(?:exists|file_size|is_\w+|\w*directory_iterator)`,
    ),
    "filesystem-write": named(
      String.raw`creat|fwrite|pwrite|fsync|unlink|rename|mkdir|rmdir|f?chmod|f?truncate|symlink|mkstemp|filesystem\.(?:create_\w+|remove\w*|rename|copy\w*)`,
    ),
    "network-read": named("recv(?:from|msg)?|accept4?|connect|getaddrinfo|curl_easy_perform"),
    "network-write": named("send(?:to|msg)?"),
    "database-read": named(String.raw`sqlite3_(?:open\w*|column_\w+)|PQgetvalue|mysql_fetch_\w+`),
    "database-write": named(String.raw`sqlite3_(?:exec|step)|PQexec\w*|mysql_(?:real_)?query`),
    "process-spawn": named("system|popen|v?fork|exec[lv]p?e?|posix_spawnp?|CreateProcess[AW]?"),
    locking: named(
      "pthread_(?:mutex|spin|rwlock)_(?:try)?(?:rd|wr)?lock|mtx_lock|flock|EnterCriticalSection",
    ),
  },
  methods: { locking: /^(?:try_)?lock(?:_shared)?$/ },
  dynamic: named("dlopen|dlsym|GetProcAddress"),
  throwing: named("abort|longjmp|terminate"),
};
