export const WORKER = true;
