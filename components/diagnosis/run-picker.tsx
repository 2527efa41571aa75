import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { Field, Input, Select } from '../ui/field';

const TYPING_PAUSE_MS = 200;

type Listed = { id: string; sourceId: string; task: string };

export function RunPicker({
  project,
  run,
  onChange,
}: {
  project: string;
  run?: string;
  onChange(run?: string): void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const [runs, setRuns] = useState<Listed[]>();
  const list = useEffectEvent((found: Listed[]) => {
    setRuns(found);
    onChange(found[0]?.id);
  });
  useEffect(() => {
    let stale = false;
    const timer = setTimeout(async () => {
      const found = await api('GET /projects/{project}/constraints/runs', {
        project,
        search,
      }).catch(() => []);
      if (!stale) list(found);
    }, TYPING_PAUSE_MS);
    return () => {
      stale = true;
      clearTimeout(timer);
    };
  }, [project, search]);

  return (
    <>
      <Field label="Find a run" className="w-48">
        <Input
          type="search"
          maxLength={200}
          placeholder="Id or task"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </Field>
      <Field label="Run" className="flex-1">
        <Select
          value={run ?? ''}
          disabled={!runs?.length}
          onChange={(event) => onChange(event.target.value)}
        >
          {runs?.length === 0 && (
            <option value="">{search ? 'No run matches' : 'Import some runs first'}</option>
          )}
          {runs?.map(({ id, sourceId, task }) => (
            <option key={id} value={id}>
              {sourceId}: {task}
            </option>
          ))}
        </Select>
      </Field>
    </>
  );
}
