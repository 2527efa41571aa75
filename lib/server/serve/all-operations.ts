import type { Operation } from '../platform/operation';
import * as operations from './operations';

/** The operations as a list. Each parses its own input, so their input types can be forgotten. */
export const ALL_OPERATIONS = Object.values(operations) as unknown as Operation[];
