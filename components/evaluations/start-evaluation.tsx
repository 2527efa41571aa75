'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api, fileText } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import {
  Checkbox,
  Field,
  Form,
  Input,
  NumberInput,
  Select,
  type FormFields,
} from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { InputOf, OutputOf } from '@/lib/core/api/routes';
import type { AblationKind } from '@/lib/core/evaluation/report';
import { formatCount } from '@/lib/core/format';

type Request = InputOf<'POST /projects/{project}/evaluations'>;

const ABLATIONS: [AblationKind, string][] = [
  ['size', 'Training size'],
  ['encoding', 'Encoding'],
  ['benchmark', 'Across benchmarks'],
  ['model', 'Across models'],
];

const ALWAYS = 'position-prior';

interface StartEvaluationProps {
  project: string;
  releases: string[];
  methods: OutputOf<'GET /projects/{project}/evaluation-methods'>;
}

export function StartEvaluation({ project, releases, methods }: StartEvaluationProps): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const local = methods.items.filter((method) => !method.needsModel).map(({ name }) => name);
  const [chosen, setChosen] = useState(local.filter((name) => !name.startsWith('trained-')));
  const [estimate, setEstimate] = useState<number>();
  const [file, setFile] = useState<File>();
  const usesModel = chosen.some((name) => !local.includes(name));
  const mustEstimate = usesModel && estimate === undefined;

  async function submit(field: FormFields): Promise<void> {
    const request: Request = {
      project,
      release: field('release'),
      methods: chosen,
      seed: Number(field('seed')),
      split: field('split') === 'test' ? 'test' : 'all',
      ablations: ABLATIONS.map(([kind]) => kind).filter((kind) => field(kind)),
      withReference: Boolean(field('withReference')),
      modelLeadTime: Boolean(field('modelLeadTime')),
      budgetTokens: Number(field('budget')) || undefined,
    };
    if (mustEstimate) {
      setEstimate((await api('GET /projects/{project}/evaluation-estimate', request)).promptTokens);
      return;
    }
    const predictions = file && {
      name: file.name.slice(0, 100),
      text: await fileText(file),
    };
    const { id } = await api('POST /projects/{project}/evaluations', { ...request, predictions });
    router.push(projectHref(project, `evaluations/${id}`));
  }

  return (
    <Card title="New evaluation">
      <Form
        onFields={(field) => action.run(() => submit(field))}
        onChange={() => setEstimate(undefined)}
      >
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Release">
            <Select name="release">
              {releases.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label="Score on">
            <Select name="split">
              <option value="all">Every run, in 5 folds by task</option>
              <option value="test">The test split</option>
            </Select>
          </Field>
          <Field label="Seed">
            <NumberInput name="seed" defaultValue={0} />
          </Field>
        </div>
        <fieldset>
          <legend className="mb-2 font-medium">Methods</legend>
          <div className="grid gap-x-6 gap-y-2.5 sm:grid-cols-2 lg:grid-cols-3">
            {methods.items.map(({ name, description, needsModel }) => (
              <Checkbox
                key={name}
                label={name}
                hint={description}
                checked={chosen.includes(name)}
                disabled={name === ALWAYS || (needsModel && !methods.model)}
                onChange={({ target }) =>
                  setChosen(
                    target.checked ? [...chosen, name] : chosen.filter((other) => other !== name),
                  )
                }
              />
            ))}
          </div>
          {!methods.model && (
            <p className="mt-3 text-xs text-muted">
              Judges need a model. An operator sets FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME on
              the server.
            </p>
          )}
        </fieldset>
        <Field
          label="Your own method's predictions"
          hint="Optional. JSON Lines or CSV with a run and a step on each row, counting steps from 1."
        >
          <input
            type="file"
            accept=".jsonl,.json,.csv,.tsv,.txt"
            className="text-muted file:mr-3 file:h-7 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-2.5 file:text-ink"
            onChange={({ target }) => setFile(target.files?.[0])}
          />
        </Field>
        <fieldset>
          <legend className="mb-2 font-medium">Ablations</legend>
          <div className="flex flex-wrap gap-x-6 gap-y-2">
            {ABLATIONS.map(([kind, label]) => (
              <Checkbox key={kind} name={kind} label={label} />
            ))}
          </div>
        </fieldset>
        <Checkbox name="withReference" label="Give methods the reference answer" />
        {usesModel && (
          <div className="grid items-center gap-4 sm:grid-cols-3">
            <Field
              label="Budget in tokens"
              hint="Replies are cached, so a stopped evaluation can resume."
            >
              <Input name="budget" type="number" min={1} placeholder="No limit" />
            </Field>
            <Checkbox
              name="modelLeadTime"
              label="Measure the judges' lead time"
              hint="Up to one request a step."
            />
          </div>
        )}
        <Notice tone="danger">{action.error}</Notice>
        <div className="flex flex-wrap items-center gap-3">
          <Button type="submit" variant="primary" disabled={action.busy}>
            {mustEstimate ? 'Estimate the cost' : 'Start evaluation'}
          </Button>
          <p role="status" className="text-muted">
            {estimate !== undefined &&
              `This sends the release's traces to ${methods.model}: up to about ${formatCount(estimate)} prompt tokens.`}
          </p>
        </div>
      </Form>
    </Card>
  );
}
