import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { REFUND_CONSTRAINTS } from '@/test/fixtures/diagnosis';
import { appendConstraints, parseConstraints, readConstraints } from './parse';
import { problemLine } from './problem';
import { LANGUAGE_REFERENCE } from './reference';

const RETAIL = readFileSync('examples/retail.constraints.yaml', 'utf8');
const HEAD = '- id: a\n  description: A rule.\n  when: { call: t }\n';
const SEEDED = { seed: 7, numRuns: 150 };

const problems = (text: string) => (parseConstraints(text).problems ?? []).map(problemLine);

describe('an invalid constraint is refused with its place and cause', () => {
  it.each([
    [`${HEAD}  require: { equal: [1, 2] }`, 'line 4, column 12: "equal" is not a check'],
    [
      `${HEAD}  require: { equals: [1] }`,
      'line 4, column 22: Check the field equals. A list of two values',
    ],
    [
      `${HEAD}  require:\n    not:\n      known: { args: x }`,
      'line 6, column 14: "args" is not a value',
    ],
    [
      `${HEAD}  require: { known: { arg: "a[0]" } }`,
      'line 4, column 28: Check the field arg. A path is keys',
    ],
    [
      `${HEAD}  require: { matches: a, pattern: "(a" }`,
      'line 4, column 35: The pattern cannot be used: missing closing )',
    ],
    [`${HEAD}  require: { matches: a, pattern: "(?=a)" }`, 'no look-around'],
    [`${HEAD}  require: { matches: a }`, 'line 4, column 12: The field pattern must be given'],
    [
      `${HEAD}  require: { known: 1, equals: [1, 1] }`,
      'line 4, column 24: The field require cannot have the field "equals"',
    ],
    [`${HEAD}  require: { schema: { type: text } }`, '"type" has a value that it cannot take'],
    [`${HEAD}  require: { schema: { $ref: "#/none" } }`, 'nothing is at #/none'],
    [`${HEAD}  require: { known: { result: status } }`, 'line 4, column 12: "result" has no value'],
    [
      `${HEAD}  judge: Fine.\n${HEAD}  judge: Fine.`,
      'line 5, column 7: The id "a" is already taken',
    ],
    [HEAD, 'line 1, column 3: A constraint has either "require" or "judge"'],
    ['- id: a\n  description: A rule.\n  judge: Fine.', 'A trigger is needed'],
    [
      'version: 2',
      'line 1, column 10: Check the field version. This version of Faultline reads "version: 1"',
    ],
    ['disable: [loops]', 'line 1, column 11'],
    ['version: 1\nversion: 1', 'line 2, column 1: Map keys must be unique'],
    [`${HEAD}  require: *missing`, 'line 4, column 12'],
    [`${HEAD}  judge: !!js/function "f() {}"`, 'line 4, column 10: Unresolved tag'],
    [`${HEAD}  require: &self { not: *self }`, 'too deeply nested'],
  ])('%j', (text, expected) => {
    expect(problems(text).join('\n')).toContain(expected);
  });
});

describe('a constraints file', () => {
  it('reads alike as YAML, as JSON, as a bare list, and with a mark and Windows line ends', () => {
    const data: { constraints: unknown } = parse(RETAIL, { maxAliasCount: -1 });
    const texts = [
      JSON.stringify(data, null, '\t'),
      JSON.stringify(data.constraints),
      `\uFEFF${RETAIL.replaceAll('\n', '\r\n')}`,
    ];
    for (const text of texts) expect(readConstraints(text)).toEqual(readConstraints(RETAIL));
  });

  it('reads alike when pasted with a code fence and no-break spaces', () => {
    const pasted = `\`\`\`yaml\n${REFUND_CONSTRAINTS.replace(/^ +|: /gm, (gap) => gap.replaceAll(' ', '\u00A0'))}\`\`\`\n`;
    expect(readConstraints(pasted)).toEqual(readConstraints(REFUND_CONSTRAINTS));
  });

  it('keeps every digit of a zip code or a long id', () => {
    const { constraints } = readConstraints(
      `${HEAD}  require: { known: [02134, 12345678901234567891, 0] }`,
    );
    expect(constraints[0]?.require).toEqual({ known: ['02134', '12345678901234567891', 0] });
  });

  it('may use every form that the reference shows', () => {
    const [triggers, checks, values] = LANGUAGE_REFERENCE.map(({ forms }) =>
      forms.map(([form]) => `{ ${form.replaceAll('check', '{ known: 1 }')} }`),
    );
    const bodies = [
      ...triggers!.map((when) => `when: ${when}, judge: Fine.`),
      ...checks!.map((check) => `when: { call: t }, require: ${check}`),
      ...values!.map((value) => `when: { result: t }, require: { known: ${value} }`),
    ];
    expect(
      bodies.flatMap((body) => problems(`- { id: a, description: A rule., ${body} }`)),
    ).toEqual([]);
  });

  it.each([
    '',
    '# Only a comment.',
    'version: 1',
    'constraints:',
    'constraints: []',
    '[]',
    REFUND_CONSTRAINTS,
  ])('takes added constraints: %j', (text) => {
    const added = { id: 'new', description: 'New: #1.', when: { call: '*' }, judge: 'Fine.' };
    const { constraints } = readConstraints(appendConstraints(text, [added], 'Proposed.'));
    expect(constraints).toMatchObject([...readConstraints(text).constraints, { id: 'new' }]);
  });
});

describe('the parser', () => {
  it('reads back any valid check that is written out', () => {
    const scalar = fc.oneof(fc.string({ unit: 'grapheme' }), fc.integer(), fc.boolean());
    const { check } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        fc.constant({ arg: 'a.*.b' }),
        fc.record({ sum: tie('value') }),
      ),
      check: fc.oneof(
        { maxDepth: 3 },
        fc.record({ equals: fc.tuple(tie('value'), tie('value')) }),
        fc.record({ not: tie('check') }),
        fc.record({ any: fc.array(tie('check'), { minLength: 1, maxLength: 3 }) }),
      ),
    }));
    fc.assert(
      fc.property(check, (require) => {
        const text = stringify([{ id: 'a', description: 'A rule.', when: { call: 't' }, require }]);
        expect(readConstraints(text).constraints[0]?.require).toEqual(require);
      }),
      SEEDED,
    );
  });

  it('answers any damaged file with constraints, or with places inside the file', () => {
    const at = fc.nat(REFUND_CONSTRAINTS.length);
    const noise = fc.string({ unit: fc.constantFrom(...'{}[]:,-*&!#"\'\n\t a1') });
    fc.assert(
      fc.property(at, fc.nat(12), noise, (from, cut, put) => {
        const text = REFUND_CONSTRAINTS.slice(0, from) + put + REFUND_CONSTRAINTS.slice(from + cut);
        const parsed = parseConstraints(text);
        expect(parsed.set ?? parsed.problems[0]).toBeDefined();
        for (const { line, column, cause } of parsed.problems ?? []) {
          expect(column).toBeLessThanOrEqual(text.split('\n')[line - 1]!.length + 1);
          expect(cause).toMatch(/\w/);
        }
      }),
      { ...SEEDED, numRuns: 400 },
    );
  });
});
