import { useId, useState, type ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { Checkbox, Field, Input, NumberInput, Select, type FormFields } from '@/components/ui/form';
import { MOST_SEEDS, type EvaluationOptions } from '@/lib/core/api/evaluations';
import { ABLATION_KINDS, type AblationKind } from '@/lib/core/evaluation/report';

const ABLATION_NAMES: Record<AblationKind, string> = {
  size: 'Training size',
  encoding: 'Encoding',
  benchmark: 'Across benchmarks',
  model: 'Across models',
};

/** What the controls below hold, apart from the fields. */
export function moreOptions(field: FormFields): Partial<EvaluationOptions> {
  return {
    baseline: field('baseline').trim() || undefined,
    seed: Number(field('seed')),
    folds: Number(field('folds')),
    encodings: (['structure', 'text'] as const).filter((one) => field('encodings').includes(one)),
    ablations: ABLATION_KINDS.filter((kind) => field(kind)),
    seeds: Number(field('seeds')),
    modelLeadTime: field('leadTime') === 'all',
    noLeadTime: field('leadTime') === 'none',
    withReference: Boolean(field('withReference')),
    withGrading: Boolean(field('withGrading')),
    derive: Boolean(field('derive')),
    shuffleLabels: Boolean(field('shuffleLabels')),
  };
}

function Choices({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 font-medium">{legend}</legend>
      <div className="flex flex-wrap gap-x-6 gap-y-2">{children}</div>
    </fieldset>
  );
}

interface MoreOptionsProps {
  project: string;
  release: string;
  /** The methods and files that are being scored. */
  scored: string[];
  by: string[];
  onBy(fields: string[]): void;
}

export function MoreOptions({ project, release, scored, by, onBy }: MoreOptionsProps): ReactNode {
  const [opened, setOpened] = useState(false);
  const baselines = useId();
  const { data, error } = useApi(
    'GET /projects/{project}/evaluation-fields',
    { project, release },
    { enabled: opened },
  );
  return (
    // The browser cannot point at a wrong value that is folded away.
    <details
      onToggle={() => setOpened(true)}
      onInvalid={(event) => (event.currentTarget.open = true)}
    >
      <summary className="cursor-pointer font-medium">More options</summary>
      <div className="mt-3 flex flex-col gap-5 rounded-md border p-4">
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Baseline" hint="Every other method is tested against it.">
            <Input
              name="baseline"
              list={baselines}
              placeholder="position-prior"
              autoComplete="off"
            />
          </Field>
          <Field label="Lead time" hint="For a judge it takes up to one request a step.">
            <Select name="leadTime">
              <option value="">For methods that need no model</option>
              <option value="all">For judges too</option>
              <option value="none">Not measured</option>
            </Select>
          </Field>
          <Field label="Trained methods read">
            <Select name="encodings">
              <option value="structure,text">Structure and text</option>
              <option value="structure">Structure only</option>
              <option value="text">Text only</option>
            </Select>
          </Field>
          <Field label="Seed" hint="For folds, training and intervals.">
            <NumberInput name="seed" defaultValue={0} />
          </Field>
          <Field label="Folds" hint="By task, when every run is scored.">
            <NumberInput name="folds" min={2} max={100} defaultValue={5} />
          </Field>
          <Field label="Seeds for each ablation" hint="Several give the spread of each figure.">
            <NumberInput name="seeds" min={1} max={MOST_SEEDS} defaultValue={1} />
          </Field>
        </div>
        <datalist id={baselines}>
          {scored.map((name, at) => (
            <option key={at} value={name} />
          ))}
        </datalist>
        <Choices legend="Ablations">
          {ABLATION_KINDS.map((kind) => (
            <Checkbox key={kind} name={kind} label={ABLATION_NAMES[kind]} />
          ))}
        </Choices>
        <Choices legend="Break accuracy down by">
          {data?.fields.map((field) => (
            <Checkbox
              key={field}
              label={field}
              checked={by.includes(field)}
              onChange={({ target }) =>
                onBy(target.checked ? [...by, field] : by.filter((other) => other !== field))
              }
            />
          ))}
          <p className="w-full text-xs text-muted">
            {error ?? (!data && "Reading the release's fields.")} Every report breaks it down by
            benchmark, model, length and class.
          </p>
        </Choices>
        <Choices legend="Give methods">
          <Checkbox name="withReference" label="The reference answer" />
          <Checkbox name="withGrading" label="The grading, which reveals the expected result" />
        </Choices>
        <Choices legend="Labels">
          <Checkbox name="derive" label="Derive a decisive step where a run has only findings" />
          <Checkbox name="shuffleLabels" label="Shuffle them between runs, as a control" />
        </Choices>
      </div>
    </details>
  );
}
