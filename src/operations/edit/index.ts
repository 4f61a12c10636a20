export const EDIT_OPERATIONS = {};
