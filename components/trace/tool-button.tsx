import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/components/ui/button';

/** A small button whose name and key show on hover. */
export function ToolButton({
  label,
  shortcut,
  ...props
}: { label: string; shortcut?: string } & ComponentProps<'button'>): ReactNode {
  return (
    <Button
      variant="ghost"
      size="sm"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      className="px-1.5! aria-pressed:bg-accent-soft aria-pressed:text-accent"
      {...props}
    />
  );
}
