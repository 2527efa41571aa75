import { z } from 'zod';

const address = z
  .url({ protocol: /^https?$/, error: 'The address must be a whole one, starting with https://' })
  .max(500)
  .refine(
    (url) => !/^[^/]*\/\/[^/?#]*@/.test(url),
    'The address must hold no user name or password',
  );

/** Where, by whom and when a release is published, as catalogues ask. */
export const publicationSchema = z.object({
  /** The page at which it will be found. */
  url: address.optional(),
  /** The team or organisation to credit. By default, the project. */
  creator: z.string().trim().min(1, 'The creator needs a name').max(200).optional(),
  /** By default, the day on which the newest run or label in the release was stored. */
  date: z.iso.date('The date must be a day written as 2027-03-31').optional(),
});
export type Publication = z.infer<typeof publicationSchema>;
