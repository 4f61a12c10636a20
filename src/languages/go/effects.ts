import type { EffectRules } from "../../model/effects.ts";

export const effects: EffectRules = {
  calls: {
    "filesystem-read":
      /^(?:(?:os|io\/ioutil)\.(?:Open|ReadFile|ReadDir|Readlink|Stat|Lstat)|os\.File\.Read\w*|path\/filepath\.(?:Walk|WalkDir|Glob|EvalSymlinks))$/,
    "filesystem-write":
      /^(?:(?:os|io\/ioutil)\.(?:Create\w*|OpenFile|WriteFile|Remove\w*|Rename|Mkdir\w*|Ch(?:mod|own|times)|Symlink|Link|Truncate|TempFile)|os\.File\.(?:Write\w*|Truncate))$/,
    "network-read":
      /^(?:net\/http\.(?:(?:Default)?Client\.)?(?:Get|Head|Do)|net\/http\.(?:Server\.)?(?:ListenAnd)?Serve(?:TLS)?|net\.(?:Dial\w*|Listen\w*|Lookup\w+|Conn\.Read))$/,
    "network-write":
      /^(?:net\/http\.(?:(?:Default)?Client\.)?Post(?:Form)?|net\/http\.ResponseWriter\.Write\w*|net\.Conn\.Write|net\/smtp\.SendMail)$/,
    "database-read": /^database\/sql\.(?:Open|\w+\.Query\w*)$/,
    "database-write": /^database\/sql\.\w+\.Exec\w*$/,
    "process-spawn": /^(?:os\/exec\.Command\w*|os\.StartProcess|syscall\.(?:Fork)?Exec)$/,
    locking: /^sync\.(?:(?:RW)?Mutex|Locker)\.(?:Try)?R?Lock$/,
    transaction: /^database\/sql\.\w+\.(?:Begin(?:Tx)?|Commit|Rollback)$/,
  },
  methods: {
    "database-read": /^Query(?:Row|Context|RowContext)$/,
    "database-write": /^Exec(?:Context)?$/,
    locking: /^(?:Try)?R?Lock$/,
    transaction: /^(?:BeginTx|Commit|Rollback)$/,
  },
  dynamic: /^(?:reflect\.Value\.Call\w*|plugin\.Open)$/,
  throwing: /^(?:panic|log\.Panic\w*)$/,
};
