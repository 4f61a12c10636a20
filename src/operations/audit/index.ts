export const AUDIT_OPERATIONS = {};
