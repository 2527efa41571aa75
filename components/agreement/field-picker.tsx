'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Select } from '@/components/ui/form';
import { keyName } from '@/lib/core/run-table/keys';

interface FieldPickerProps {
  fields: { key: string; href: string }[];
  chosen?: string;
}

export function FieldPicker({ fields, chosen = '' }: FieldPickerProps): ReactNode {
  const router = useRouter();
  return (
    <Select
      aria-label="Break down by another field"
      className="max-w-56 text-xs"
      value={chosen}
      onChange={({ target }) => {
        const field = fields.find(({ key }) => key === target.value);
        if (field) router.push(field.href, { scroll: false });
      }}
    >
      <option value="" disabled>
        Another field
      </option>
      {fields.map(({ key }) => (
        <option key={key} value={key}>
          {keyName(key)}
        </option>
      ))}
    </Select>
  );
}
