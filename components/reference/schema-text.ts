import type { JsonSchema } from '@/lib/core/openapi';

/** Deeper than this, the OpenAPI document has the detail. */
const MAX_DEPTH = 3;

/** A JSON Schema in TypeScript's shorter notation. */
export function schemaText(schema: JsonSchema | boolean | undefined, depth = 0): string {
  if (typeof schema !== 'object') return 'any';
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return [...new Set(variants.map((each) => schemaText(each, depth)))].join(' | ');
  const literals = schema.const === undefined ? schema.enum : [schema.const];
  if (literals) return literals.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.type === 'array') {
    return `Array<${schemaText(schema.prefixItems?.[0] ?? [schema.items].flat()[0], depth)}>`;
  }
  if (!schema.properties || depth >= MAX_DEPTH) return [schema.type ?? 'any'].flat().join(' | ');

  const indent = '  '.repeat(depth);
  const lines = Object.entries(schema.properties).map(([name, field]) => {
    const optional = schema.required?.includes(name) ? '' : '?';
    return `${indent}  ${name}${optional}: ${schemaText(field, depth + 1)}`;
  });
  return `{\n${lines.join('\n')}\n${indent}}`;
}
