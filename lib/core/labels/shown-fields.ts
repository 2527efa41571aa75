import type { z } from 'zod';
import { answerFieldsSchema, type Draft } from './answer';
import { fieldsOf, type Field, type FormSetting } from './field';

/*
 * The form draws the fields that `shownFields` names, and `forSubmission` sends the same ones.
 * The draft keeps the rest, so a change of mind loses nothing.
 */

export type AnswerField = keyof typeof answerFieldsSchema.shape;

/**
 * An empty text counts as a value. Otherwise its box would disappear as the last character is
 * deleted.
 */
function isHeld(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined;
}

function isBlank(value: unknown): boolean {
  return value === undefined || (typeof value === 'string' && !value.trim());
}

/** The fields on screen of `data`, which is the draft itself or an object in it such as a finding. */
export function shownFields<S extends z.ZodObject>(
  schema: S,
  data: object,
  draft: Draft,
  setting: FormSetting,
): Field<keyof S['shape'] & string>[] {
  return fieldsOf(schema).filter(({ name, asked, applies }) => {
    if (applies && !applies(draft, setting)) return false;
    const offered = asked === undefined || (asked !== 'never' && setting.parts[asked]);
    return offered || isHeld(Reflect.get(data, name));
  });
}

/** What is submitted: the fields on screen, at every depth, without optional ones left blank. */
export function forSubmission(draft: Draft, setting: FormSetting): Draft {
  const shown = (schema: z.ZodObject, data: object): object =>
    Object.fromEntries(
      shownFields(schema, data, draft, setting).flatMap(({ name, inner }) => {
        const value: unknown = Reflect.get(data, name);
        if (isBlank(value) && schema.shape[name].safeParse(undefined).success) return [];
        if (!inner) return [[name, value]];
        const each = (item: object): object => shown(inner, item);
        return [[name, Array.isArray(value) ? value.map(each) : each(value as object)]];
      }),
    );
  return { verdict: null, steps: [], findings: [], ...shown(answerFieldsSchema, draft) };
}

/** The written fields that the draft keeps although this answer has no place for them. */
export function leftOut(draft: Draft, setting: FormSetting): AnswerField[] {
  return fieldsOf(answerFieldsSchema)
    .filter(({ written, applies }) => written && applies && !applies(draft, setting))
    .map(({ name }) => name)
    .filter((name) => !isBlank(draft[name]));
}
