const SECRET_KEY =
  /(api_?-?key|secret(_?access)?(_?key)?|password|authorization|credentials?|(access|auth|session|api|hf|github)[_-]?token)$|^token$/i;

/** Data as JSON, less every field that is named like a key or a password, or matches `also`. */
export function jsonLessSecrets(data: object, also?: RegExp): string {
  return JSON.stringify(data, (key, value: unknown) =>
    SECRET_KEY.test(key) || also?.test(key) ? undefined : value,
  );
}
