import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import type { z } from 'zod';
import type { Contract } from '@/lib/core/api/contract';
import { isRefusal, REFUSAL_DIGEST } from '@/lib/core/errors';
import { sessionActor } from '../auth/sessions';
import type { Operation } from '../operation';

const currentActor = cache(sessionActor);

/** Calls an operation for a page, as whoever is signed in. */
export async function load<C extends Contract>(
  operation: Operation<C>,
  input: z.input<C['input']>,
): Promise<z.output<C['output']>> {
  const actor = await currentActor();
  try {
    return await operation(actor, input);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.code === 'unauthenticated') {
      const here = (await headers()).get('x-faultline-path') ?? '/';
      redirect(here === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(here)}`);
    }
    if (['not_found', 'forbidden', 'invalid'].includes(error.code)) notFound();
    throw Object.assign(error, { digest: REFUSAL_DIGEST + error.message });
  }
}
