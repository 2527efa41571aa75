import type { ReactNode } from 'react';
import { CorrectionField } from './correction';
import { CriticalNodesField } from './critical-nodes-field';
import { useEditor } from './editor';
import { FindingsField } from './findings-field';
import { QualityField } from './quality-field';
import { SubgoalsField } from './subgoals-field';

/** The parts that the project asks for, and any that the draft holds from an earlier policy. */
export function OptionalParts(): ReactNode {
  const { form, draft } = useEditor();
  const { parts } = form;
  return (
    <div className="flex flex-col gap-3 border-t pt-3 empty:hidden">
      {parts.correction && <CorrectionField />}
      {(parts.findings || draft.findings.length > 0) && <FindingsField />}
      {(parts.subgoals || Boolean(draft.subgoals?.length)) && <SubgoalsField />}
      {(parts.criticalNodes || Boolean(draft.criticalNodes?.length)) && <CriticalNodesField />}
      {parts.quality && <QualityField />}
    </div>
  );
}
