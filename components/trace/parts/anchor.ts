/**
 * Attributes that tie an element to the stretch of a part's text that it shows.
 * `escaped` is the inside of a JSON string; `exact` is shown character for character.
 */
export interface Anchor {
  'data-from'?: number;
  'data-to'?: number;
  'data-reading'?: 'escaped' | 'exact';
}

export function anchor(from: number, to: number, reading?: Anchor['data-reading']): Anchor {
  return { 'data-from': from, 'data-to': to, 'data-reading': reading };
}

/** Marks the reader's own words inside a part, which are never quoted or highlighted. */
export const OWN_WORDS = { 'data-own': '' };
