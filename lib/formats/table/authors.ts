import { createHash } from 'node:crypto';
import { z } from 'zod';
import { foldName } from '@/lib/core/protocol/reviewer-key';

/** A table with no annotator column: whose it was taken to be, and a digest of each label's row. */
export const unsignedTableSchema = z.object({ annotator: z.string(), rows: z.array(z.string()) });
export type UnsignedTable = z.infer<typeof unsignedTableSchema>;

/** This many identical rows mark a copy, since two people would differ somewhere. */
const ROWS_PROVING_A_COPY = 10;
/** Short of a copy, this much in common is worth a warning. */
const ALIKE = { share: 0.8, rows: 4 };
const ADVICE = 'name the author in a column "annotator"';

export function rowDigest(cells: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(cells)).digest('hex').slice(0, 16);
}

/** Whether one name extends the other, as "labels v2" extends "labels". */
function isNamedAfter(a: string, b: string): boolean {
  const [first, second] = [`${foldName(a)} `, `${foldName(b)} `];
  return first.startsWith(second) || second.startsWith(first);
}

/** Says who wrote each table's labels, so that one person never becomes two reviewers. */
export class TableAuthors {
  /** The tables without an annotator column that have been read. */
  readonly unsigned: UnsignedTable[] = [];
  private readonly spellings = new Map<string, string>();
  private earlier?: Promise<UnsignedTable[]>;

  /** `loadEarlier` gives the tables of a project's earlier imports. */
  constructor(private readonly loadEarlier: () => Promise<UnsignedTable[]> = async () => []) {}

  /** A name as it was first spelt. */
  spelling(name: string): string {
    const first = this.spellings.get(foldName(name)) ?? name;
    this.spellings.set(foldName(name), first);
    return first;
  }

  /** The author of a table that names none: that of the table it repeats, or else its file's name. */
  async ofUnsigned(
    stem: string,
    digests: string[],
  ): Promise<{ annotator: string; warning?: string }> {
    const name = this.spelling(stem.replace(/(?: \(\d+\)|[ _-]+copy(?: \d+)?)+$/i, ''));
    const rows = new Set(digests);
    if (!rows.size) return { annotator: name };
    const known = [...(await (this.earlier ??= this.loadEarlier())), ...this.unsigned];
    const compared = known.map(({ annotator, rows: theirs }) => {
      const shared = theirs.filter((row) => rows.has(row)).length;
      const fewest = Math.min(rows.size, theirs.length);
      const isSameLength = rows.size === theirs.length;
      const isCopy =
        shared === fewest &&
        (isSameLength || shared >= ROWS_PROVING_A_COPY || isNamedAfter(name, annotator));
      return { annotator, isCopy, isAlike: shared >= Math.max(ALIKE.rows, ALIKE.share * fewest) };
    });
    // A name that an earlier table already used is taken to be a separate person.
    const isKnown = known.some(({ annotator }) => foldName(annotator) === foldName(name));
    const original = isKnown ? undefined : compared.find(({ isCopy }) => isCopy);
    const alike = isKnown ? undefined : compared.find(({ isAlike }) => isAlike);
    const annotator = original?.annotator ?? name;
    this.unsigned.push({ annotator, rows: [...rows] });
    const warning = original
      ? `The table repeats the rows of "${annotator}", so it is read as the same person's. If it is someone else's, ${ADVICE}.`
      : alike &&
        `Most rows repeat those of "${alike.annotator}", but the table is read as another person's, "${name}". If one person wrote both, ${ADVICE}.`;
    return { annotator, warning };
  }
}
