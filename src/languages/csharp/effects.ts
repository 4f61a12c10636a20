import type { EffectRules } from "../../model/effects.ts";

export const effects: EffectRules = {
  calls: {
    "filesystem-read":
      /(?:^|\.)(?:File|Directory)\.(?:Read\w+|Open(?:Read|Text)|Exists|(?:Get|Enumerate)\w+)$/,
    "filesystem-write":
      /(?:^|\.)(?:File|Directory)\.(?:(?:Write|Append|Create)\w*|OpenWrite|Delete|Copy|Move|Replace)$/,
    "network-read":
      /(?:^|\.)(?:HttpClient\.(?:Get|Send)\w*|Dns\.GetHost\w+|(?:Socket|TcpClient)\.(?:Connect|Receive)\w*)$/,
    "network-write": /(?:^|\.)(?:HttpClient\.(?:Post|Put|Patch|Delete)\w*|(?:Socket|SmtpClient)\.Send\w*)$/,
    "database-read": /Command\.Execute(?:Reader|Scalar)(?:Async)?$/,
    "database-write": /(?:Command\.ExecuteNonQuery|DbContext\.SaveChanges)(?:Async)?$/,
    "process-spawn": /(?:^|\.)Process\.Start$/,
    locking: /(?:^|\.)(?:Monitor\.(?:Try)?Enter|(?:Mutex|Semaphore(?:Slim)?)\.Wait\w*)$/,
    transaction: /(?:Connection\.BeginTransaction|Transaction\.(?:Commit|Rollback))(?:Async)?$/,
  },
  methods: {
    "filesystem-read":
      /^(?:ReadAll(?:Text|Lines|Bytes)|OpenRead|(?:Get|Enumerate)(?:Files|Directories))(?:Async)?$/,
    "filesystem-write": /^(?:(?:Write|Append)All(?:Text|Lines|Bytes)|OpenWrite|CreateDirectory)(?:Async)?$/,
    "network-read": /^Get(?:String|Stream|ByteArray|FromJson)Async$/,
    "network-write": /^(?:Post|Put|Patch)(?:AsJson)?Async$/,
    "database-read": /^Execute(?:Reader|Scalar)(?:Async)?$/,
    "database-write": /^(?:ExecuteNonQuery|SaveChanges)(?:Async)?$/,
    locking: /^Enter(?:Read|Write)Lock$/,
    transaction: /^(?:BeginTransaction|Commit|Rollback)(?:Async)?$/,
  },
  dynamic: /(?:^|\.)(?:Activator\.CreateInstance|MethodInfo\.Invoke|Assembly\.Load\w*)$/,
};
