import { z } from 'zod';
import { contract } from './contract';

export const getOpenApi = contract({
  id: 'openapi.get',
  route: 'GET /openapi.json',
  summary: 'This API as an OpenAPI 3.1 document',
  permission: 'public',
  input: z.object({}),
  output: z.record(z.string(), z.unknown()),
});
