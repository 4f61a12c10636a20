export type Editor = object;
