import { z } from 'zod';
import { SCAN_KINDS, scanKindSchema } from './scan';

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
