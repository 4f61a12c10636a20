export const SESSION_OPERATIONS = {};
