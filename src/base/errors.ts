export type ErrorCode =
  | "INVALID_INPUT"
  | "INVALID_CONFIG"
  | "TARGET_NOT_FOUND"
  | "AMBIGUOUS_TARGET"
  | "NODE_NOT_GROUNDED"
  | "FROZEN_NODE_REJECTED"
  | "ACCESS_RESTRICTED"
  | "TEXT_NOT_FOUND"
  | "TEXT_NOT_UNIQUE"
  | "OVERLAPPING_EDITS"
  | "PARSE_ERROR"
  | "VALIDATION_FAILED"
  | "BATCH_TOO_LARGE"
  | "SESSION_PATCH_LIMIT_EXCEEDED"
  | "PATH_OUTSIDE_REPOSITORY"
  | "PROTECTED_PATH"
  | "FILE_EXISTS"
  | "FILE_CHANGED"
  | "UNSUPPORTED"
  | "LIMIT_EXCEEDED"
  | "IO_ERROR"
  | "INTERNAL_ERROR";

/** A failure that we expect and can explain. Its message says what to do next. */
export class PleatError extends Error {
  override readonly name = "PleatError";
  readonly code: ErrorCode;
  /** Further fields of the JSON error, such as `suggestions`. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }

  toJSON(): { code: ErrorCode; message: string } {
    return { ...this.details, code: this.code, message: this.message };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a Node error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  const code: unknown = typeof error === "object" && error !== null && "code" in error && error.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether a file operation failed because nothing is at the path. */
export function isMissingPath(error: unknown): boolean {
  const code = systemCodeOf(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Undefined where the system refuses the look, for whatever reason. */
export function unlessUnreachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (systemCodeOf(error) === undefined) throw error;
    return undefined;
  }
}

const STORAGE_FAILURE = /database or disk is full|disk I\/O error|unable to open database|readonly database/;

/** SQLite's errors carry no system code, and seldom say what the system refused. */
export function isStorageFailure(error: unknown): boolean {
  return !(error instanceof PleatError) && STORAGE_FAILURE.test(messageOf(error));
}

export function toPleatError(error: unknown): PleatError {
  if (error instanceof PleatError) return error;
  const isFromSystem = (error instanceof Error && "syscall" in error) || isStorageFailure(error);
  const wrapped = isFromSystem
    ? new PleatError("IO_ERROR", `${messageOf(error)}. Fix the cause and try again.`)
    : new PleatError("INTERNAL_ERROR", `${messageOf(error)}. This is a fault in Pleat; please report it.`);
  wrapped.cause = error;
  return wrapped;
}
