'use client';

import { Check, Copy } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { Input } from './form';

export function CopyButton({
  value,
  ...button
}: { value: string } & ComponentProps<typeof Button>): ReactNode {
  const [copied, setCopied] = useState<string>();
  // The clipboard is missing on plain HTTP; the text can still be selected.
  const copy = (): void => void navigator.clipboard?.writeText(value).then(() => setCopied(value));
  return (
    <Button {...button} onClick={copy}>
      {copied === value ? <Check /> : <Copy />}
      {copied === value ? 'Copied' : 'Copy'}
    </Button>
  );
}

/** A link or token that is shown once, ready to copy. */
export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="flex gap-2">
      <Input
        readOnly
        aria-label={label}
        value={value}
        onFocus={(event) => event.target.select()}
        className="flex-1 font-mono text-xs"
      />
      <CopyButton value={value} />
    </div>
  );
}
