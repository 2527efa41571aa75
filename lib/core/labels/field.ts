import { z } from 'zod';

/** The optional parts of the form, which a project turns on. */
type FormPart = 'findings' | 'lifecycle' | 'subgoals' | 'criticalNodes' | 'quality' | 'correction';

/** Which form an answer is written in. */
export interface FormSetting {
  as: 'review' | 'ruling';
  parts: Record<FormPart, boolean>;
}

/** What a field's place in an answer can depend on. */
interface AnswerSoFar {
  verdict: string | null;
  steps: number[];
  correction?: { step: number };
  aside?: { adoptedReason?: string };
}

/** All that the product knows about one field of an answer, besides its type. */
export interface FieldRule {
  /**
   * `prose` is text from a person or a source, `steps` are step numbers, and `structure` is an id,
   * a number or one of a fixed set of words. `fields` are objects, whose own fields say the rest.
   */
  holds: 'prose' | 'structure' | 'steps' | 'fields';
  /**
   * Prose that is not in the writer's own words: the `name` of a party or a class, a `quotation`
   * from the trace, or a `rewrite` of a step. A release masks all prose, but checks these less.
   */
  wording?: 'name' | 'quotation' | 'rewrite';
  /**
   * When the form offers it empty: with an optional part, or never. Absent means always. A field
   * that holds something is shown whether or not it is asked for, so that nothing is dropped.
   */
  asked?: FormPart | 'never';
  /** False when it has no place in this answer. It is then neither shown nor submitted. */
  applies?: (draft: AnswerSoFar, setting: FormSetting) => boolean;
  /** It takes work to write, so adopting a review never replaces a person's own. */
  written?: boolean;
}

const rules = z.registry<FieldRule>();

/** A schema that carries its rule. It is a copy, since fields share schemas. */
export function field<T extends z.ZodType>(schema: T, rule: FieldRule): T {
  const copy = schema.clone(schema.def);
  rules.add(copy, rule);
  return copy;
}

export interface Field<Name extends string = string> extends FieldRule {
  name: Name;
  /** The schema of the object that it holds, or of each object in its list. */
  inner?: z.ZodObject;
}

function innerObject(schema: z.core.$ZodType): z.ZodObject | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodArray) {
    return innerObject(schema.unwrap());
  }
  return schema instanceof z.ZodObject ? schema : undefined;
}

/** The fields of an object that carry a rule, in the schema's order. */
export function fieldsOf<S extends z.ZodObject>(schema: S): Field<keyof S['shape'] & string>[] {
  return Object.entries<z.ZodType>(schema.shape).flatMap(([name, each]) => {
    const rule = rules.get(each);
    return rule ? [{ ...rule, name, inner: innerObject(each) }] : [];
  });
}

export interface FieldValue {
  /** Such as `findings.0.description`. */
  path: string;
  holds: Exclude<FieldRule['holds'], 'fields'>;
  value: unknown;
}

/** Every single value in an object, however deep, with what it holds. */
export function valuesOf(schema: z.ZodObject, data: object, prefix = ''): FieldValue[] {
  return fieldsOf(schema).flatMap(({ name, holds, inner }) => {
    const held: unknown = Reflect.get(data, name);
    const items: [string, unknown][] = Array.isArray(held)
      ? held.map((item, index) => [`${prefix}${name}.${index}`, item])
      : [[prefix + name, held]];
    return items.flatMap(([path, value]): FieldValue[] => {
      if (value === undefined || value === null) return [];
      if (holds !== 'fields') return [{ path, holds, value }];
      return inner ? valuesOf(inner, value, `${path}.`) : [];
    });
  });
}
