import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Form, Input } from '@/components/ui/form';
import { mappingSchema, type Mapping } from '@/lib/core/imports/mapping';

export type TypedMapping = Partial<Mapping>;

const GROUPS: { title: string; fields: [keyof Mapping, string, string?][] }[] = [
  {
    title: 'In a run',
    fields: [
      ['steps', 'Steps', 'A dot if each line is a step'],
      ['id', 'Id'],
      ['task', 'Task'],
      ['outcome', 'Outcome'],
      ['runs', 'List of runs', 'If one record holds several'],
    ],
  },
  {
    title: 'In a step',
    fields: [
      ['role', 'Role'],
      ['text', 'Text'],
      ['thought', 'Reasoning'],
      ['callName', "Call's name"],
      ['callArguments', "Call's arguments"],
      ['result', 'Result'],
    ],
  },
  {
    title: 'Roles, if they have unusual names',
    fields: [
      ['userRole', 'The user is called'],
      ['toolRole', 'A tool is called'],
    ],
  },
];

/** What is typed, less its empty fields. Undefined until it says where the steps are. */
export function typedMapping(typed: TypedMapping): Mapping | undefined {
  const filled = Object.entries(typed).filter(([, path]) => path.trim());
  return mappingSchema.safeParse(Object.fromEntries(filled)).data;
}

interface Props {
  typed: TypedMapping;
  /** The mapping by which the preview was made. */
  applied?: Mapping;
  /** What is typed differs from that. */
  isEdited: boolean;
  startsOpen: boolean;
  onType(typed: TypedMapping): void;
  onApply(mapping: Mapping | undefined): void;
}

export function MappingForm(props: Props): ReactNode {
  const { typed, applied, isEdited, startsOpen, onType, onApply } = props;
  return (
    <details open={startsOpen} className="rounded-lg border bg-surface">
      <summary className="px-4 py-2.5">
        <span className="font-semibold">Mapping</span>{' '}
        <span className="ml-1 text-muted">
          Say where things are in a format that Faultline does not know.
        </span>
      </summary>
      <Form
        aria-label="Mapping"
        className="flex flex-col gap-4 border-t p-4"
        onFields={() => onApply(typedMapping(typed))}
      >
        {GROUPS.map(({ title, fields }) => (
          <fieldset key={title} className="grid grid-cols-3 gap-3 lg:grid-cols-6">
            <legend className="mb-1 text-xs text-muted">{title}</legend>
            {fields.map(([name, label, hint]) => (
              <Field key={name} label={label} hint={hint}>
                <Input
                  className="font-mono text-xs"
                  spellCheck={false}
                  maxLength={200}
                  required={name === 'steps'}
                  pattern={name === 'steps' ? '.*\\S.*' : undefined}
                  value={typed[name] ?? ''}
                  onValue={(value) => onType({ ...typed, [name]: value })}
                />
              </Field>
            ))}
          </fieldset>
        ))}
        <div className="flex flex-wrap items-center gap-2">
          <Button type="submit" variant={applied && !isEdited ? undefined : 'primary'}>
            Preview with this mapping
          </Button>
          {applied && <Button onClick={() => onApply(undefined)}>Remove the mapping</Button>}
          <p className="ml-2 text-xs text-muted">
            {isEdited
              ? 'Preview your changes before you import.'
              : 'A path is field names joined by dots, such as action.tool. Leave out what the file lacks.'}
          </p>
        </div>
      </Form>
    </details>
  );
}
