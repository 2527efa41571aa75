import { z } from 'zod';
import { plural } from '../format';

/** The most serious first, each in the singular and the plural. */
export const SCAN_KINDS = {
  private_key: ['private key', 'private keys'],
  token: ['API key or token', 'API keys or tokens'],
  password: ['password or secret', 'passwords or secrets'],
  name: ['member’s name', 'members’ names'],
  email: ['e-mail address', 'e-mail addresses'],
} satisfies Record<string, [string, string]>;
export type ScanKind = keyof typeof SCAN_KINDS;
export const scanKindSchema = z.enum(Object.keys(SCAN_KINDS) as [ScanKind, ...ScanKind[]]);

/** One distinct value that the scan found. It never holds a secret whole. */
const scanHitSchema = z.object({
  id: z.string(),
  kind: scanKindSchema,
  preview: z.string(),
  occurrences: z.number(),
  runs: z.number(),
  /** One of the project's masks hides it already. */
  masked: z.boolean().optional(),
  /** The first few places. `step` is absent for the task, the metadata and the labels. */
  places: z.array(
    z.object({
      run: z.string(),
      sourceId: z.string(),
      /** Added when a report is read from a project. */
      runName: z.string().optional(),
      field: z.enum(['run', 'step', 'label', 'project']),
      step: z.number().optional(),
    }),
  ),
});
export type ScanHit = z.infer<typeof scanHitSchema>;

export const scanReportSchema = z.object({
  /** Distinct values of each kind. */
  totals: z.partialRecord(scanKindSchema, z.number()),
  /** Up to `HITS_LISTED` of each kind. */
  hits: z.array(scanHitSchema),
  /** Those of `totals` that a release would still hold, with the masks and the redaction asked. */
  unmasked: z.partialRecord(scanKindSchema, z.number()).optional(),
});
export type ScanReport = z.infer<typeof scanReportSchema>;

const HITS_LISTED = 200;

export function scanReport(all: ScanHit[]): ScanReport {
  const totals: ScanReport['totals'] = {};
  const hits = all.filter(({ kind }) => (totals[kind] = (totals[kind] ?? 0) + 1) <= HITS_LISTED);
  return { totals, hits };
}

/** "2 API keys or tokens, 1 e-mail address", or nothing. */
export function describeScan(totals: ScanReport['totals']): string {
  return scanKindSchema.options
    .flatMap((kind) => (totals[kind] ? [plural(totals[kind], ...SCAN_KINDS[kind])] : []))
    .join(', ');
}

/** What to redact: every hit of `kinds` that is not in `keep`, and the hits in `hits`. */
export const redactionSchema = z.object({
  kinds: z.array(scanKindSchema).default([]),
  hits: z.array(z.string().max(64)).max(10_000).default([]),
  keep: z.array(z.string().max(64)).max(10_000).default([]),
  /** Exact texts that the scan cannot know about. */
  texts: z
    .array(
      z
        .string()
        .min(4, 'A text to mask needs at least four characters')
        .max(2000, 'A text to mask can have up to 2,000 characters'),
    )
    .max(200, 'Up to 200 texts to mask can be added at a time')
    .default([]),
});
export type Redaction = z.infer<typeof redactionSchema>;

export const NO_REDACTION: Redaction = { kinds: [], hits: [], keep: [], texts: [] };

export const SECRET_KINDS: ScanKind[] = ['private_key', 'token', 'password'];

/** As `describeScan`, without the names and addresses, which are often part of a task. */
export function describeSecrets(totals: ScanReport['totals'] = {}): string {
  return describeScan(Object.fromEntries(SECRET_KINDS.map((kind) => [kind, totals[kind]])));
}

export function isRedacted({ id, kind }: ScanHit, { kinds, hits, keep }: Redaction): boolean {
  return hits.includes(id) || (kinds.includes(kind) && !keep.includes(id));
}

/**
 * `kind` covers all that the scan finds of one kind. The others are one value each: `typed` or
 * `picked` by a lead, `found` under a kind, or a `member`'s name or address.
 */
export const maskOriginSchema = z.enum(['kind', 'typed', 'picked', 'found', 'member']);
export type MaskOrigin = z.infer<typeof maskOriginSchema>;

/** A mask that a lead chose and can remove. It never holds a secret or a typed text whole. */
export const maskViewSchema = z.object({
  id: z.number(),
  origin: maskOriginSchema,
  kind: scanKindSchema.nullable(),
  preview: z.string().nullable(),
  /** For a kind, how many values it leaves alone. */
  exceptions: z.number(),
});
export type MaskView = z.infer<typeof maskViewSchema>;

export function describeMask({ origin, kind, preview, exceptions }: MaskView): string {
  if (origin === 'typed') return `Typed text: ${preview}`;
  if (!kind) return 'A value that was ticked in a scan';
  const [one, many] = SCAN_KINDS[kind];
  if (origin === 'kind') return `All ${many}${exceptions ? ` except ${exceptions}` : ''}`;
  return `One ${one}: ${preview}`;
}
