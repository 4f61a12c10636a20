export interface Leftover {
  path: string;
  line?: number;
  reason: string;
}
