import { messageOf } from "../../base/errors.ts";

/** After a warning Pleat works, but does less than it could. */
export type Diagnosis =
  | { name: string; status: "ok"; detail: string }
  | { name: string; status: "warning" | "failure"; detail: string; remedy: string };

export const REINSTALL = "Install Pleat again, with its optional dependencies.";

export function ok(name: string, detail: string): Diagnosis {
  return { name, status: "ok", detail };
}

export function warning(name: string, detail: string, remedy: string): Diagnosis {
  return { name, status: "warning", detail, remedy };
}

export function failure(name: string, detail: string, remedy: string): Diagnosis {
  return { name, status: "failure", detail, remedy };
}

/** Whatever an examination throws is its finding, and does not stop the others. */
export async function examine(
  name: string,
  remedy: string,
  look: () => Diagnosis | Diagnosis[] | Promise<Diagnosis | Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return [await look()].flat();
  } catch (error) {
    return [failure(name, messageOf(error).split("\n")[0] ?? "", remedy)];
  }
}
