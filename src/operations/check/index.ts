export const CHECK_OPERATIONS = {};
