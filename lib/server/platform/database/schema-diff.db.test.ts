import { expect, it } from 'vitest';
import { schemaDiff, schemaFiles } from './schema-diff';

it('reports a model that no migration makes, and nothing else', async () => {
  const extra = { path: 'extra.prisma', content: 'model Extra {\n  id Int @id\n}\n' };
  const sql = await schemaDiff([...schemaFiles(), extra]);
  expect(sql).toContain('CREATE TABLE "Extra"');
  expect(sql?.match(/^(CREATE|ALTER|DROP) /gm)).toHaveLength(1);
});
