import { Refusal } from '@/lib/core/errors';

/** A browser sends its cookie to us whichever page asks, so only our own pages may ask. */
export function refuseCrossSite({ headers }: Request): void {
  const site = headers.get('sec-fetch-site');
  const origin = headers.get('origin');
  const host = headers.get('x-forwarded-host') ?? headers.get('host');
  const foreign = site
    ? site !== 'same-origin' && site !== 'none'
    : origin !== null && URL.parse(origin)?.host !== host;
  if (foreign) throw new Refusal('forbidden', 'A request from another site was refused.');
}
