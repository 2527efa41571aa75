import * as api from '@/lib/core/api';
import type { Contract } from '@/lib/core/api/contract';
import { openApiDocument } from '@/lib/core/openapi';
import { operation } from '../platform/operation';

const isContract = (value: unknown): value is Contract =>
  typeof value === 'object' && value !== null && 'route' in value;

let document: Record<string, unknown> | undefined;

export const getOpenApi = operation(
  api.getOpenApi,
  async () => (document ??= openApiDocument(Object.values<unknown>(api).filter(isContract))),
);
