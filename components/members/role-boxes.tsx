import type { ReactNode } from 'react';
import { ROLES, type Role } from '@/lib/core/protocol/permissions';
import { Checkbox } from '../ui/field';

export function RoleBoxes({
  label,
  roles,
  onChange,
}: {
  label: string;
  roles: Role[];
  onChange(roles: Role[]): void;
}): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex gap-4 capitalize">
      {ROLES.map((role) => (
        <Checkbox
          key={role}
          label={role}
          checked={roles.includes(role)}
          onChange={() =>
            onChange(ROLES.filter((each) => roles.includes(each) !== (each === role)))
          }
        />
      ))}
    </div>
  );
}
