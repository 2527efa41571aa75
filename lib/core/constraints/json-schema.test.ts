import { format } from '@cfworker/json-schema';
import { describe, expect, it } from 'vitest';
import { schemaBreach } from './json-schema';

const ORDER = {
  type: 'object',
  properties: {
    id: { type: 'string', pattern: '^#W\\d+$' },
    items: { type: 'array', items: { $ref: '#/$defs/item' } },
    note: { type: 'string', nullable: true },
  },
  patternProperties: { '^x-': { type: 'number' } },
  required: ['id'],
  additionalProperties: false,
  $defs: { item: { enum: ['hat', 'mug'] } },
};

describe('schemaBreach', () => {
  it('accepts data that fits', () => {
    expect(schemaBreach(ORDER, { id: '#W1', items: ['mug'], note: null, 'x-a.b': 1 })).toBeNull();
  });

  it.each([
    [{}, 'required property "id"'],
    [{ id: 1 }, 'id: The value type "number" is invalid'],
    [{ id: 'W1' }, 'id: String does not match "/^#W\\d+$/"'],
    [{ id: '#W1', items: ['hat', 'cup'] }, 'items.1: '],
    [{ id: '#W1', 'x-rate': 'high' }, 'x-rate: '],
    [{ id: '#W1', extra: 1 }, 'extra: It is not allowed'],
  ])('names the place and the cause in %j', (data, expected) => {
    expect(schemaBreach(ORDER, data)).toContain(expected);
  });

  it('decides patterns that would never end on a backtracking engine, and leaves none behind', () => {
    const [text, pattern, before] = [`${'a'.repeat(200)}!`, '^(a+)+$', Object.keys(format)];
    expect(schemaBreach({ pattern }, text)).toContain('does not match');
    expect(schemaBreach({ patternProperties: { [pattern]: false } }, { [text]: 1 })).toBeNull();
    expect(Object.keys(format)).toEqual(before);
  });

  it.each([
    [{ items: true }, Array<number>(5000).fill(1)],
    [{ minLength: 1 }, 'a'.repeat(100_000)],
    [{ uniqueItems: true }, Array.from({ length: 200 }, (_, at) => at)],
    [{}, Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`key${at}`, at]))],
    [{ pattern: 'a{0,900}' }, 'a'],
  ])('gives up on %j, which is cheap once, when it is repeated over large data', (part, data) => {
    expect(schemaBreach(part, data)).toBeNull();
    expect(schemaBreach({ allOf: Array<object>(300).fill(part) }, data)).toBeUndefined();
  });

  it('gives up, with no verdict, on references that multiply or never end', () => {
    const level = (at: number) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${at + 1}` })) });
    const $defs = { ...Array.from({ length: 60 }, (_, at) => level(at)), 60: {} };
    expect(schemaBreach({ $ref: '#/$defs/0', $defs }, {})).toBeUndefined();
    expect(schemaBreach({ $ref: '#' }, {})).toBeUndefined();
  });
});
