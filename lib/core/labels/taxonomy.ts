import { z } from 'zod';

export const failureClassSchema = z.object({
  id: z.string().trim().min(1).max(80),
  name: z.string().trim().min(1).max(120),
  description: z.string().max(2000),
  group: z.string().max(120).optional(),
  /** The class of the default taxonomy that this one corresponds to. */
  mapsTo: z.string().optional(),
});
export type FailureClass = z.infer<typeof failureClassSchema>;

export const taxonomySchema = z.object({
  id: z.string().trim().min(1).max(80),
  name: z.string().trim().min(1).max(120),
  classes: z.array(failureClassSchema).min(1).max(100),
});
export type Taxonomy = z.infer<typeof taxonomySchema>;
