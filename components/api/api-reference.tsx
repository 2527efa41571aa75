import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Card, Page } from '@/components/ui/page';
import { Badge } from '@/components/ui/status';
import type { Endpoint, JsonSchema } from '@/lib/core/openapi';

/** Deeper than this, the OpenAPI document has the detail. */
const MAX_DEPTH = 3;

/** A JSON Schema in TypeScript's shorter notation. */
function schemaText(schema: JsonSchema | boolean | undefined, depth = 0): string {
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

function Block({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div className="min-w-0">
      <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
      <pre className="rounded-md bg-sunken p-3 text-xs whitespace-pre-wrap wrap-anywhere">
        {text}
      </pre>
    </div>
  );
}

function EndpointRow({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, method, path, summary, who, fields, upload, output } = endpoint;
  const input = fields.map(
    ({ name, required, schema, ...field }) =>
      `${name}${required ? '' : '?'} (${field.in}): ${schemaText(schema, 0)}`,
  );
  if (upload) input.push('The body is the file itself.');
  return (
    <details id={id} className="border-t">
      <summary className="flex items-baseline gap-3 px-4 py-2 -outline-offset-2 hover:bg-sunken">
        <Badge
          tone={method === 'GET' ? 'neutral' : 'accent'}
          className="w-16 shrink-0 justify-center font-mono"
        >
          {method}
        </Badge>
        <span className="min-w-0">
          <code className="text-[13px] wrap-anywhere">{path}</code>
          <span className="block text-muted">{summary}</span>
        </span>
        <span className="ml-auto shrink-0 text-xs text-muted">{who}</span>
      </summary>
      <div className="grid gap-4 px-4 pt-1 pb-4 md:grid-cols-2">
        <Block title="Input" text={input.join('\n') || 'None.'} />
        <Block title="Output" text={output ? schemaText(output) : 'A file.'} />
      </div>
    </details>
  );
}

export function ApiReference({ endpoints }: { endpoints: Endpoint[] }): ReactNode {
  const groups = [...new Set(endpoints.map(({ group }) => group))].sort();
  return (
    <Page
      title="API reference"
      description={
        <>
          Paths are under <code>/api/v1</code>. Send <code>Authorization: Bearer TOKEN</code>, with
          a token from{' '}
          <a className="link" href="/account">
            your account
          </a>
          . A refusal is always <code>{'{error: {code, message, details?}}'}</code>. A list gives a{' '}
          <code>nextCursor</code> to pass back as <code>cursor</code>.
        </>
      }
      actions={
        <a className={buttonClass()} href="/api/v1/openapi.json">
          OpenAPI document
        </a>
      }
    >
      {groups.map((group) => (
        <Card key={group} flush title={<span className="capitalize">{group}</span>}>
          {endpoints
            .filter((endpoint) => endpoint.group === group)
            .map((endpoint) => (
              <EndpointRow key={endpoint.id} endpoint={endpoint} />
            ))}
        </Card>
      ))}
    </Page>
  );
}
