/** Undoes what editors, web pages and chat windows add to a text. No line or column moves. */
export function tidy(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w* *$/gm, '')
    .replace(/^[ \u00A0]+|[:,-]\u00A0/gm, (spacing) => spacing.replaceAll('\u00A0', ' '));
}
