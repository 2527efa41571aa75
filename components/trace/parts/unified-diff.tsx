import type { ReactNode } from 'react';
import { diffLineKind } from '@/lib/core/reading/forms';
import { stripTerminalCodes } from '@/lib/core/trace/text';

export function UnifiedDiff({ text }: { text: string }): ReactNode {
  const blocks: { kind: string; text: string }[] = [];
  for (const line of stripTerminalCodes(text).split(/(?<=\n)/)) {
    const [kind, last] = [diffLineKind(line), blocks.at(-1)];
    if (last?.kind === kind) last.text += line;
    else blocks.push({ kind, text: line });
  }
  return (
    <div className="diff">
      {blocks.map((block, index) => (
        <div key={index} data-line={block.kind}>
          {block.text}
        </div>
      ))}
    </div>
  );
}
