import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input, Select } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import type { FailureClass, Taxonomy } from '@/lib/core/labels/taxonomy';
import { DEFAULT_TAXONOMY, TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';

const NEW_CLASS: FailureClass = { id: '', name: '', description: '' };
const OWN_TAXONOMY: Taxonomy = { id: 'own', name: 'Our classes', classes: [NEW_CLASS] };

interface ClassFieldsProps {
  label: string;
  value: FailureClass;
  mapped: boolean;
  onChange(change: Partial<FailureClass>): void;
}

function ClassFields({ label, value, mapped, onChange }: ClassFieldsProps): ReactNode {
  return (
    <>
      <Input
        required
        maxLength={120}
        className="w-60"
        aria-label={`Name of ${label}`}
        placeholder="Name"
        value={value.name}
        onValue={(name) => onChange({ name })}
      />
      <Input
        maxLength={2000}
        className="flex-1"
        aria-label={`Description of ${label}`}
        placeholder="When to choose it"
        value={value.description}
        onValue={(description) => onChange({ description })}
      />
      {mapped && (
        <Select
          aria-label={`Default class of ${label}`}
          value={value.mapsTo ?? ''}
          onValue={(value) => onChange({ mapsTo: value || undefined })}
          options={DEFAULT_TAXONOMY.classes.map(({ id, name }) => [id, name])}
        >
          <option value="">No default class</option>
        </Select>
      )}
    </>
  );
}

export function ClassesEditor({
  taxonomy,
  onChange,
}: {
  taxonomy: Taxonomy;
  onChange(taxonomy: Taxonomy): void;
}): ReactNode {
  const { classes } = taxonomy;
  const setClasses = (next: FailureClass[]): void => onChange({ ...taxonomy, classes: next });
  return (
    <Card
      title="Failure classes"
      description="Earlier reviews keep their classes. A renamed class stays the same class, so add a new one for a new meaning. Labels in different taxonomies are compared by the default class that they map to."
    >
      <div className="mb-4 flex flex-wrap items-end gap-2">
        <Field label="Taxonomy name" className="w-60">
          <Input
            required
            maxLength={120}
            value={taxonomy.name}
            onValue={(value) => onChange({ ...taxonomy, name: value })}
          />
        </Field>
        <span className="ml-auto py-1.5 text-muted">Replace with</span>
        {TAXONOMY_PRESETS.map((preset) => (
          <Button key={preset.id} onClick={() => onChange(preset)}>
            {preset.name}
          </Button>
        ))}
        <Button onClick={() => onChange(OWN_TAXONOMY)}>An empty list</Button>
      </div>
      <ol className="flex flex-col gap-2">
        {classes.map((each, at) => (
          <li key={at} className="flex items-center gap-2">
            <ClassFields
              label={`class ${at + 1}`}
              value={each}
              mapped={taxonomy.id !== DEFAULT_TAXONOMY.id}
              onChange={(change) => setClasses(classes.with(at, { ...each, ...change }))}
            />
            <Button
              variant="ghost"
              size="sm"
              aria-label={`Move class ${at + 1} up`}
              disabled={at === 0}
              onClick={() => setClasses(classes.toSpliced(at, 1).toSpliced(at - 1, 0, each))}
            >
              <ArrowUp />
            </Button>
            <Button
              variant="ghost"
              size="sm"
              aria-label={`Remove class ${at + 1}`}
              disabled={classes.length === 1}
              onClick={() => setClasses(classes.toSpliced(at, 1))}
            >
              <Trash2 />
            </Button>
          </li>
        ))}
      </ol>
      <Button className="mt-3" onClick={() => setClasses([...classes, NEW_CLASS])}>
        <Plus /> Add a class
      </Button>
    </Card>
  );
}
