export { PleatError } from "./base/errors.ts";
