import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { taxonomySchema, type Taxonomy } from '@/lib/core/labels/taxonomy';
import type { OpenRelease } from './read';

const fileSchema = z.object({ taxonomies: z.array(taxonomySchema) });

/** Every taxonomy that the release's project has used, newest first. */
export async function releaseTaxonomies(release: OpenRelease): Promise<Taxonomy[]> {
  return fileSchema.parse(await json(await release.open('taxonomies.json'))).taxonomies;
}
