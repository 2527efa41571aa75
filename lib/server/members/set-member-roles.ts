import * as contracts from '@/lib/core/api/members';
import { operation } from '../platform/operation';
import { changeRoles } from './change-roles';

export const setMemberRoles = operation(
  contracts.setMemberRoles,
  async (ctx, input) => {
    await changeRoles(ctx, input.user, input.roles);
    return { ok: true as const };
  },
  { lock: 'alone' },
);
