/** Strings are matched too, so that a number inside one is left alone. */
const STRING_OR_NUMBER =
  /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)|-?\d[\d.eE+-]*|-?\bInfinity\b|\bNaN\b/gs;

export function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** Puts quotes around each whole number that parsing would round, such as a long id. */
export function quoteLongNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && isRounded(Number(token)) ? `"${token}"` : token,
  );
}

/** Python writes NaN and Infinity, which JSON does not have. */
export function nullNonNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) => (/^-?[IN]/.test(token) ? 'null' : token));
}
