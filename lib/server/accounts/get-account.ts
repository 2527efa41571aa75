import * as contracts from '@/lib/core/api/accounts';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';

export const getAccount = operation(contracts.getAccount, async (ctx) => requireUser(ctx));
