import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Form, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { errorMessage } from '@/lib/core/errors';
import { addGivenField, type GivenFields } from '@/lib/core/imports/given-fields';

interface Props {
  set?: GivenFields;
  /** What is typed and not yet added. The page adds it too when the import starts. */
  typed: string;
  onType(text: string): void;
  onChange(set: GivenFields): void;
}

export function GivenFieldsForm({ set = {}, typed, onType, onChange }: Props): ReactNode {
  const [error, setError] = useState<string>();
  function add(): void {
    try {
      onChange(addGivenField(typed, set));
      onType('');
      setError(undefined);
    } catch (failure) {
      setError(errorMessage(failure));
    }
  }
  const fields = Object.entries(set);
  return (
    <Form className="flex flex-col gap-1" onFields={add}>
      <div className="flex flex-wrap items-end gap-2">
        <Field label="Give every run a field" className="w-64">
          <Input placeholder="version=2" value={typed} onValue={onType} />
        </Field>
        <Button type="submit" disabled={!typed.trim()}>
          Add field
        </Button>
        {fields.map(([name, value]) => (
          <Button
            key={name}
            aria-label={`Remove the field ${name}`}
            className="border-accent! bg-accent-soft! font-normal"
            onClick={() => onChange(Object.fromEntries(fields.filter(([other]) => other !== name)))}
          >
            <span className="max-w-64 truncate">{`${name}=${value}`}</span> <X />
          </Button>
        ))}
      </div>
      <p className="text-xs text-muted">Optional. Filter, group and compare runs by it later.</p>
      <Notice tone="danger">{error}</Notice>
    </Form>
  );
}
