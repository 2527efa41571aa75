import { expect, it } from 'vitest';
import { z } from 'zod';
import { field } from '@/lib/core/labels/field';
import { NO_REDACTION } from '@/lib/core/release/scan';
import { LINE_SCHEMAS } from '@/lib/formats/release/lines';
import { releaseEntry, releaseInput, writtenRelease } from '@/test/support/release-input';
import { mapLabelText } from './map-text';
import { createRedactor } from './redact';
import { Scanner } from './scan';
import { withholdTrace } from './withhold';

const SECRET = 'hunter-two';

/** A value with every field that a schema allows, and the secret in each that takes any text. */
function filled(schema: z.core.JSONSchema.JSONSchema): unknown {
  const [variant] = schema.anyOf ?? schema.oneOf ?? [];
  if (variant) return filled(variant);
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'string') return SECRET;
  if (schema.type === 'array') return [filled(schema.items as never)];
  if (schema.type === 'boolean') return false;
  if (schema.type !== 'object') return 1;
  if (!schema.properties) return { [SECRET]: SECRET };
  return Object.fromEntries(
    Object.entries(schema.properties).map(([name, each]) => [name, filled(each as never)]),
  );
}

it('masks every field that a released label can have, except those that Faultline fills in', async () => {
  const [final, review, ruling] = (['labels', 'reviews', 'rulings'] as const).map(
    (name) => filled(z.toJSONSchema(LINE_SCHEMAS[name])) as never,
  );
  const entry = { ...releaseEntry('a'), final: final!, reviews: [review!], rulings: [ruling!] };
  const release = await writtenRelease(releaseInput([entry]), { ...NO_REDACTION, texts: [SECRET] });

  const unmasked = new Set<string>();
  for (const name of Object.keys(LINE_SCHEMAS)) {
    JSON.stringify(await release.lines(`${name}.jsonl`), function (key, value) {
      if (key === SECRET || value === SECRET) unmasked.add(key);
      return value;
    });
  }
  expect([...unmasked].sort()).toEqual(['annotator', 'credit', 'disputeKind', 'purpose']);
});

it.each(['remark', 'type', 'role'])(
  'masks, scans and withholds a field "%s" that has no rule',
  (name) => {
    const text = 'Ask Grace why it had to refund order 17 for the customer';
    const entry = releaseEntry('a', { run: { task: text }, label: { [name]: text } });

    const masked = createRedactor([{ kind: 'name', value: 'Grace' }]).entry(entry);
    expect(masked.final).toMatchObject({ [name]: text.replace('Grace', '█████') });
    expect(withholdTrace(entry).final).toMatchObject({ [name]: '[…]' });
    const scanner = new Scanner([{ name: 'Grace Hopper', email: 'grace@example.test' }]);
    scanner.add(entry);
    expect(scanner.hits()).toMatchObject([{ kind: 'name', preview: 'Grace' }]);
  },
);

it('goes by the rule of a field at any depth, and not by its name', () => {
  const note = z.object({
    kind: field(z.string(), { holds: 'prose' }),
    reason: field(z.string(), { holds: 'structure' }).describe('A code.'),
  });
  const schema = z.object({ notes: field(z.array(note), { holds: 'fields' }) });
  expect(mapLabelText({ notes: [{ kind: 'a', reason: 'b' }] }, () => '█', schema)).toEqual({
    notes: [{ kind: '█', reason: 'b' }],
  });
});
