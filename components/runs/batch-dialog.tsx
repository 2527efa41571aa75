import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/use-api';
import { Checkbox, Field, Input, type FormFields } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { BatchDesign, BatchPreview, Recipe } from '@/lib/core/api/batches';
import type { Facets, RunScope } from '@/lib/core/api/run-table';
import { describeRecipe, stratumName } from '@/lib/core/batches/describe-recipe';
import { formatCount, plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { DesignFields, SAMPLE_FIELDS } from './batch-fields';
import { FilterSelects } from './filter-selects';

export function StrataTable({ recipe }: { recipe: Recipe }): ReactNode {
  if (recipe.strata.length === 0) return null;
  return (
    <div className="max-h-64 overflow-y-auto rounded-md border bg-surface">
      <Table label="Strata" columns={['Stratum', numeric('Runs'), numeric('Drawn')]}>
        {recipe.strata.map(({ values, population, drawn }) => (
          <tr key={JSON.stringify(values)}>
            <Td className="wrap-anywhere">{stratumName(recipe.stratifyBy, values)}</Td>
            <Td numeric>{formatCount(population)}</Td>
            <Td numeric>{formatCount(drawn)}</Td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

const TYPING_PAUSE_MS = 250;

function Preview({ preview }: { preview: BatchPreview }): ReactNode {
  const { recipe, reviews, controlsShort } = preview;
  if (recipe.drawn === 0) {
    return (
      <p>No matching run is available, since a run can be in only one batch. Try a wider filter.</p>
    );
  }
  return (
    <>
      <p className="text-base font-semibold">
        {plural(recipe.drawn + recipe.controls, 'run')}, {plural(reviews, 'review')}
      </p>
      <p className="wrap-anywhere text-muted">{describeRecipe(recipe)}</p>
      <Notice tone="warn">
        {controlsShort > 0 &&
          `${plural(controlsShort, 'control')} short: there are too few successful runs like these.`}
      </Notice>
      <StrataTable recipe={recipe} />
    </>
  );
}

function othersHint({ othersQueued, autoQueue }: BatchPreview): string {
  const others = othersQueued === null ? 'any other runs' : plural(othersQueued, 'other run');
  const imports = autoQueue ? ', and stops imports from queueing runs' : '';
  return `Takes ${others} that nobody has started out of the queue${imports}. Other batches stay.`;
}

interface BatchDialogProps {
  project: string;
  scope?: RunScope;
  facets?: Facets;
  policy: Policy;
  size?: number;
  onDone?(message: string): void;
}

/** Designs and draws a batch from `scope`. With `facets`, the scope's filter can be changed. */
export function BatchDialog(props: BatchDialogProps): ReactNode {
  const { project, scope, facets, policy, size = 100, onDone } = props;
  const [design, setDesign] = useState<BatchDesign>({
    ...{ project, ...scope, size, seed: 1, stratifyBy: [], allocation: 'proportional' },
    ...{ reviewers: policy.reviewers, overlap: policy.overlap, tolerance: null, controlShare: 0 },
    includeSucceeded: scope?.filter?.outcome === 'succeeded',
  });
  const change = (next: Partial<BatchDesign>): void => setDesign({ ...design, ...next });
  const { data, latest, error } = useApi('GET /projects/{project}/batch-preview', design, {
    delayMs: TYPING_PAUSE_MS,
  });
  const preview = error ? undefined : latest;
  const current = Boolean(data ?? error);

  async function draw(field: FormFields, close: () => void): Promise<void> {
    const { name, recipe } = await api('POST /projects/{project}/batches', {
      ...design,
      name: field('name'),
      onlyBatches: field('onlyBatches') !== '',
    });
    onDone?.(`Drew ${plural(recipe.drawn + recipe.controls, 'run')} into the batch "${name}".`);
    close();
  }

  return (
    <ActionDialog
      wide
      title="Draw a batch"
      verb="Draw and queue"
      disabled={!current || !preview?.recipe.drawn}
      run={draw}
    >
      <div className="grid gap-5 md:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="flex flex-col gap-4">
          <Field label="Name">
            <Input name="name" required maxLength={100} />
          </Field>
          {facets && (
            <fieldset>
              <legend className="mb-1 font-medium">Draw from</legend>
              <div className="flex flex-wrap gap-2">
                <FilterSelects
                  facets={facets}
                  fields={SAMPLE_FIELDS}
                  filter={design.filter ?? {}}
                  onChange={(filter) => change({ filter })}
                />
              </div>
            </fieldset>
          )}
          <DesignFields design={design} onChange={change} />
        </div>
        <section
          aria-label="Preview"
          aria-live="polite"
          aria-busy={!current}
          className={clsx('flex flex-col gap-2 rounded-md bg-sunken p-3', !current && 'opacity-70')}
        >
          {preview ? <Preview preview={preview} /> : <p>{error ?? 'Working out the sample…'}</p>}
        </section>
      </div>
      <div className="border-t pt-4">
        <Checkbox
          name="onlyBatches"
          defaultChecked={policy.autoQueue}
          label="Review only what is in a batch"
          hint={preview ? othersHint(preview) : '\u00a0'}
        />
      </div>
    </ActionDialog>
  );
}
