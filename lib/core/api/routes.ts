import type { z } from 'zod';
import type { Contract } from './contract';
import type * as exported from './index';

type Contracts = Extract<(typeof exported)[keyof typeof exported], Contract>;
type ByRoute = { [C in Contracts as C['route']]: C };

export type Route = keyof ByRoute;
export type InputOf<R extends Route> = z.input<ByRoute[R]['input']>;
export type OutputOf<R extends Route> = z.output<ByRoute[R]['output']>;
