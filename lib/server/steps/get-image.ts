import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { readBlob } from '../platform/blobs';
import { operation } from '../platform/operation';

/** Formats that cannot hold script. Any other, SVG included, is offered only as a download. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

export const getImage = operation(contracts.getImage, async (ctx, { digest }) => {
  // Blobs are shared between projects and also hold original files, so the row is the permission.
  const image = await ctx.db.image.findUnique({
    where: { projectId_digest: { projectId: ctx.project.id, digest } },
  });
  if (!image) throw new Refusal('not_found', 'This project has no such image.');
  const extension = PICTURE.exec(image.mediaType)?.[1];
  return {
    fileName: `${digest.slice(0, 12)}.${extension ?? 'bin'}`,
    mediaType: extension ? image.mediaType : 'application/octet-stream',
    inline: extension !== undefined,
    size: image.size,
    body: readBlob(digest),
  };
});
