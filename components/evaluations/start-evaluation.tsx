'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api, fileText } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button, Link } from '@/components/ui/button';
import { Checkbox, Field, Form, Input, Select, type FormFields } from '@/components/ui/form';
import { projectHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';
import { isRefusal } from '@/lib/core/errors';
import { formatCount } from '@/lib/core/format';
import { SPLITS } from '@/lib/core/release/splits';
import { moreOptions, MoreOptions } from './more-options';
import { PredictionFiles, type ChosenFile } from './prediction-files';

const ALWAYS = 'position-prior';

interface StartEvaluationProps {
  project: string;
  releases: string[];
  methods: OutputOf<'GET /projects/{project}/evaluation-methods'>;
}

/** A browser refuses to read a file that has been edited since it was chosen. */
async function readChosen({ file, ...settings }: ChosenFile) {
  const text = await fileText(file).catch((error: unknown) => {
    if (!(error instanceof DOMException)) throw error;
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  });
  return { ...settings, text };
}

export function StartEvaluation({ project, releases, methods }: StartEvaluationProps): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const { items } = methods;
  const [release, setRelease] = useState(releases[0] ?? '');
  const [chosen, setChosen] = useState(items.filter((m) => m.byDefault).map(({ name }) => name));
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [by, setBy] = useState<string[]>([]);
  const [estimate, setEstimate] = useState<number>();
  const [badRows, setBadRows] = useState<string[]>();
  const models = new Set(
    items.flatMap(({ name, model }) => (chosen.includes(name) && model) || []),
  );
  const mustEstimate = models.size > 0 && estimate === undefined;

  async function submit(field: FormFields): Promise<void> {
    const request = {
      project,
      release,
      methods: chosen,
      split: SPLITS.find((split) => split === field('split')),
      by,
      budgetTokens: Number(field('budget')) || undefined,
      ...moreOptions(field),
    };
    if (mustEstimate) {
      setEstimate((await api('GET /projects/{project}/evaluation-estimate', request)).promptTokens);
      return;
    }
    const predictionFiles = await Promise.all(files.map(readChosen));
    try {
      const input = { ...request, predictionFiles, allowBadRows: Boolean(field('allowBadRows')) };
      const { id } = await api('POST /projects/{project}/evaluations', input);
      router.push(projectHref(project, `evaluations/${id}`));
    } catch (error) {
      const problems = isRefusal(error) && error.details?.problems;
      if (!Array.isArray(problems)) throw error;
      setBadRows(problems.map(String));
    }
  }

  const choices = (needsModel: boolean) => (
    <div className="grid gap-x-6 gap-y-2.5 sm:grid-cols-2 lg:grid-cols-3">
      {items
        .filter((method) => method.needsModel === needsModel)
        .map(({ name, description, model, problem }) => (
          <Checkbox
            key={name}
            label={name}
            hint={problem ?? description}
            checked={chosen.includes(name)}
            disabled={name === ALWAYS || (needsModel && !model)}
            onChange={({ target }) =>
              setChosen(
                target.checked ? [...chosen, name] : chosen.filter((other) => other !== name),
              )
            }
          />
        ))}
    </div>
  );

  return (
    <Card title="New evaluation">
      <Form
        onFields={(field) => action.run(() => submit(field))}
        onChange={({ target }) => target.name !== 'allowBadRows' && setEstimate(undefined)}
      >
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Release">
            <Select
              value={release}
              onChange={({ target }) => {
                setRelease(target.value);
                setBy([]);
                setBadRows(undefined);
              }}
            >
              {releases.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label="Score on">
            <Select name="split">
              <option value="all">Every run, in folds by task</option>
              <option value="test">The test split</option>
              <option value="validation">The validation split</option>
              <option value="train">The train split, in folds by task</option>
            </Select>
          </Field>
        </div>
        <fieldset>
          <legend className="mb-2 font-medium">Methods</legend>
          {choices(false)}
        </fieldset>
        <details open={items.some(({ model }) => model)}>
          <summary className="cursor-pointer font-medium">Methods that ask a model</summary>
          <div className="mt-2 flex flex-col gap-3">
            {choices(true)}
            {!methods.model && (
              <p className="text-xs text-muted">
                <Link className="link" href={projectHref(project, 'diagnoses/judges')}>
                  Set up a judge
                </Link>{' '}
                to score it here. For the built-in ones, an operator sets FAULTLINE_MODEL_URL and
                FAULTLINE_MODEL_NAME on the server.
              </p>
            )}
          </div>
        </details>
        {models.size > 0 && (
          <Field
            label="Budget in tokens"
            className="max-w-sm"
            hint="For each of this project's judges, and for the built-in ones together. Replies are cached, so a stopped evaluation can resume."
          >
            <Input name="budget" type="number" min={1} placeholder="No limit" />
          </Field>
        )}
        <PredictionFiles
          files={files}
          onChange={(changed) => {
            setFiles(changed);
            action.clearError();
            setBadRows(undefined);
          }}
        />
        <MoreOptions
          project={project}
          release={release}
          scored={[...chosen, ...files.map(({ name }) => name)]}
          by={by}
          onBy={setBy}
        />
        {badRows && (
          <Notice tone="danger" className="flex flex-col gap-2">
            <p className="font-medium">Nothing was started, because some rows cannot be used.</p>
            <ul className="list-disc pl-5">
              {badRows.map((problem, at) => (
                <li key={at}>{problem}</li>
              ))}
            </ul>
            <Checkbox
              name="allowBadRows"
              label="Leave those rows out, and count a run without an answer as a miss"
            />
          </Notice>
        )}
        <Notice tone="danger">{action.error}</Notice>
        <div className="flex flex-wrap items-center gap-3">
          <Button type="submit" variant="primary" disabled={action.busy}>
            {mustEstimate ? 'Estimate the cost' : 'Start evaluation'}
          </Button>
          <p role="status" className="text-muted">
            {estimate !== undefined &&
              `This sends the release's traces to ${[...models].join(', ')}: up to about ${formatCount(estimate)} prompt tokens.`}
          </p>
        </div>
      </Form>
    </Card>
  );
}
