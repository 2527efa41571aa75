import * as contracts from '@/lib/core/api/members';
import { operation } from '../platform/operation';
import { changeRoles } from './change-roles';

export const removeMember = operation(
  contracts.removeMember,
  async (ctx, input) => {
    await changeRoles(ctx, input.user, []);
    return { ok: true as const };
  },
  { lock: 'alone' },
);
