import * as contracts from '@/lib/core/api/accounts';
import { operation } from '../platform/operation';
import { findLink } from './links';

export const getLink = operation(contracts.getLink, async ({ db, actor }, { token }) => {
  const link = await findLink(db, token, ['setup', 'invite']);
  return {
    ...link,
    projectName: link.project?.name ?? null,
    signedInAs: actor.kind === 'user' ? actor.email : null,
  };
});
