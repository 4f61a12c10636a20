import type { EffectRules } from "../../model/effects.ts";

export const effects: EffectRules = {
  calls: {
    "filesystem-read":
      /(?:^|\.)(?:Files\.(?:read\w*|lines|list|walk\w*|find|exists|size|is\w+|new(?:BufferedReader|InputStream))|File\.(?:exists|list\w*|length)|File(?:InputStream|Reader)\.\w+)$/,
    "filesystem-write":
      /(?:^|\.)(?:Files\.(?:write\w*|create\w+|delete\w*|copy|move|set\w+|new(?:BufferedWriter|OutputStream))|File\.(?:delete|mkdirs?|renameTo|create\w+)|File(?:OutputStream|Writer)\.\w+)$/,
    "network-read":
      /(?:^|\.)(?:HttpClient\.send\w*|URL\.open\w+|(?:Socket|HttpURLConnection)\.(?:connect|getInputStream)|ServerSocket\.accept|InetAddress\.get\w*ByName)$/,
    "network-write": /(?:^|\.)(?:Socket|HttpURLConnection)\.getOutputStream$/,
    "database-read":
      /(?:^|\.)(?:\w*Statement\.executeQuery|DriverManager\.getConnection|EntityManager\.find)$/,
    "database-write":
      /(?:^|\.)(?:\w*Statement\.execute(?:Update|Batch)?|EntityManager\.(?:persist|merge|remove))$/,
    "process-spawn": /(?:^|\.)(?:ProcessBuilder\.start|Runtime(?:\.getRuntime)?\.exec)$/,
    locking: /(?:^|\.)(?:\w*Lock\.(?:lock\w*|tryLock)|Semaphore\.acquire)$/,
    transaction: /(?:^|\.)(?:Connection|\w*Transaction)\.(?:begin|commit|rollback|setAutoCommit)$/,
  },
  methods: {
    "filesystem-read": /^(?:readAllLines|readString|newBufferedReader|listFiles)$/,
    "filesystem-write": /^(?:writeString|newBufferedWriter|createDirector(?:y|ies)|deleteIfExists|mkdirs)$/,
    "network-read": /^(?:openConnection|sendAsync)$/,
    "database-read": /^executeQuery$/,
    "database-write": /^execute(?:Update|Batch)$/,
    locking: /^(?:lock|tryLock|lockInterruptibly)$/,
    transaction: /^(?:beginTransaction|commit|rollback)$/,
  },
  dynamic: /(?:^|\.)(?:Method\.invoke|Class\.forName|Constructor\.newInstance)$/,
};
