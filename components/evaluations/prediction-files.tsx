import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox, Field, Input } from '@/components/ui/form';
import { COUNT_FROM_ZERO } from '@/lib/core/api/evaluations';

export interface ChosenFile {
  file: File;
  /** What the report calls its method. */
  name: string;
  stepBase: 0 | 1;
}

interface PredictionFilesProps {
  files: ChosenFile[];
  onChange(files: ChosenFile[]): void;
}

export function PredictionFiles({ files, onChange }: PredictionFilesProps): ReactNode {
  const change = (chosen: ChosenFile, to: Partial<ChosenFile>) =>
    onChange(files.map((each) => (each === chosen ? { ...each, ...to } : each)));

  /** A file that is chosen again, as after mending it, takes its own place and keeps its settings. */
  function add(added: File[]): void {
    const byFileName = new Map(files.map((each) => [each.file.name, each]));
    for (const file of added) {
      const name = file.name.replace(/(?<=.)\.\w+$/, '').slice(0, 100);
      byFileName.set(file.name, { name, stepBase: 1, ...byFileName.get(file.name), file });
    }
    onChange([...byFileName.values()]);
  }

  return (
    <div className="flex flex-col gap-2">
      <Field
        label="Your own method's predictions"
        hint="Optional. JSON Lines or CSV files with a run and a step on each row."
      >
        <input
          type="file"
          multiple
          accept=".jsonl,.json,.csv,.tsv,.txt"
          className="self-start text-transparent file:h-7 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-2.5 file:text-ink"
          onChange={({ target }) => {
            add([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </Field>
      {files.map((chosen) => (
        <div
          key={chosen.file.name}
          role="group"
          aria-label={chosen.file.name}
          className="flex flex-wrap items-center gap-x-5 gap-y-2 rounded-md border px-3 py-2"
        >
          <span className="min-w-0 flex-1 truncate font-medium">{chosen.file.name}</span>
          <label className="flex items-center gap-2 text-muted">
            Name in the report
            <Input
              required
              maxLength={100}
              value={chosen.name}
              onChange={({ target }) => change(chosen, { name: target.value })}
            />
          </label>
          <Checkbox
            label={COUNT_FROM_ZERO}
            checked={chosen.stepBase === 0}
            onChange={({ target }) => change(chosen, { stepBase: target.checked ? 0 : 1 })}
          />
          <Button
            variant="ghost"
            size="sm"
            aria-label={`Remove ${chosen.file.name}`}
            onClick={() => onChange(files.filter((each) => each !== chosen))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
    </div>
  );
}
