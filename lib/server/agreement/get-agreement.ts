import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { computeAgreement } from './compute-agreement';

export const getAgreement = operation(contracts.getAgreement, computeAgreement);
