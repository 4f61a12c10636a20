export const CONTEXT_OPERATIONS = {};
