export interface Progress {
  readonly phase: "parsing" | "resolving";
  readonly done: number;
  readonly total: number;
}

export interface RefreshOptions {
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}
