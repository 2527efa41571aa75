import { stringify } from 'csv-stringify/browser/esm/sync';

export type CsvCell = string | number | boolean | null | undefined;

/**
 * What a spreadsheet may run: OWASP's list, with full-width signs and after any leading space. The
 * library's own `escape_formulas` looks at the first character only.
 */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;

/** RFC 4180 records. Text that could start a formula gets a leading apostrophe. */
export function toCsv(rows: CsvCell[][]): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    // Some locales split on semicolons, and some importers on tabs.
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String, string: (text) => (FORMULA.test(text) ? `'${text}` : text) },
  });
}
