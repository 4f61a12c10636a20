import type { EffectRules } from "../../model/effects.ts";

export const effects: EffectRules = {
  calls: {
    "filesystem-read":
      /^(?:(?:io\.|codecs\.|gzip\.|os\.)?open|os\.(?:listdir|scandir|walk|l?stat|readlink|access)|os\.path\.(?:l?exists|is(?:file|dir|link)|get(?:size|mtime))|glob\.i?glob|pathlib\.\w+\.(?:open|exists|is_file|is_dir|iterdir|r?glob|stat|read_\w+))$/,
    "filesystem-write":
      /^(?:os\.(?:remove|unlink|rename|replace|mkdir|makedirs|rmdir|chmod|chown|symlink|link|truncate|utime|write)|shutil\.(?:copy\w*|move|rmtree|make_archive)|tempfile\.(?:mk\w+|\w*Temporary\w+)|pathlib\.\w+\.(?:write_\w+|unlink|mkdir|rmdir|rename|replace|touch|chmod))$/,
    "network-read":
      /^(?:(?:requests|httpx|aiohttp|urllib3)\.(?:\w+\.)*(?:get|head|options|request|send|stream)|urllib\.request\.url(?:open|retrieve)|http\.client\.\w+Connection|socket\.(?:socket|create_connection|getaddrinfo|gethostbyname))$/,
    "network-write": /^(?:(?:requests|httpx|aiohttp)\.(?:\w+\.)*(?:post|put|patch|delete)|smtplib\.SMTP\w*)$/,
    "database-read": /^(?:sqlite3|psycopg2?|pymysql|MySQLdb|asyncpg)\.connect$/,
    "process-spawn":
      /^(?:subprocess\.(?:run|Popen|call|check_call|check_output|get\w*output)|os\.(?:system|popen|fork|exec\w+|spawn\w+)|asyncio\.create_subprocess_\w+|multiprocessing\.(?:Process|Pool))$/,
    locking:
      /^(?:(?:threading|asyncio|multiprocessing)\.(?:R?Lock|\w*Semaphore|Condition)(?:\.\w+)?|fcntl\.(?:flock|lockf))$/,
    transaction: /\.transaction\.(?:atomic|commit|rollback)$/,
  },
  methods: {
    "filesystem-read": /^(?:read_text|read_bytes|iterdir|rglob)$/,
    "filesystem-write": /^(?:write_text|write_bytes|write|writelines|unlink|mkdir|rmdir|touch)$/,
    "network-read": /^(?:recv|recvfrom|getresponse|urlopen)$/,
    "network-write": /^(?:sendall|sendto|sendmail)$/,
    "database-read": /^(?:fetchone|fetchall|fetchmany|find_one)$/,
    "database-write":
      /^(?:execute|executemany|executescript|bulk_create|bulk_update|(?:insert|update|delete)_(?:one|many))$/,
    locking: /^(?:acquire|select_for_update)$/,
    transaction: /^(?:commit|rollback|begin_nested|atomic)$/,
  },
  dynamic: /^(?:eval|exec|__import__|importlib\.import_module)$/,
};
