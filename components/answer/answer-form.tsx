import type { ComponentType, ReactNode } from 'react';
import { answerFieldsSchema } from '@/lib/core/labels/answer';
import type { FormSetting } from '@/lib/core/labels/field';
import { leftOut, shownFields, type AnswerField } from '@/lib/core/labels/shown-fields';
import { ClassField } from './class-field';
import { CorrectionField } from './correction';
import { CriticalNodesField } from './critical-nodes-field';
import { useEditor } from './editor';
import { ActorField, ConfidenceField, ReasonField, ShouldHaveField } from './explanation-field';
import { FindingsField } from './findings-field';
import { controlsFor } from './form-parts';
import { QualityField } from './quality-field';
import { SubgoalsField } from './subgoals-field';
import { VerdictField } from './verdict-field';

/** What draws each field of an answer, in the order on screen. A new field needs an entry. */
const CONTROLS: Record<AnswerField, ComponentType<{ setting: FormSetting }>> = {
  verdict: VerdictField,
  steps: VerdictField,
  alternatives: VerdictField,
  failureClass: ClassField,
  taxonomy: ClassField,
  sourceClass: ClassField,
  shouldHave: ShouldHaveField,
  reason: ReasonField,
  confidence: ConfidenceField,
  actor: ActorField,
  correction: CorrectionField,
  findings: FindingsField,
  subgoals: SubgoalsField,
  criticalNodes: CriticalNodesField,
  processQuality: QualityField,
  outcomeQuality: QualityField,
  luck: QualityField,
};

/** The fields of a review or a ruling: exactly those that `forSubmission` sends. */
export function AnswerForm({ as }: Pick<FormSetting, 'as'>): ReactNode {
  const { draft, form } = useEditor();
  const setting = { as, parts: form.parts };
  const shown = shownFields(answerFieldsSchema, draft, draft, setting);
  const kept =
    leftOut(draft, setting).length > 0 ||
    draft.aside?.rewrites?.some(({ step }) => !draft.steps.includes(step));
  return (
    <div data-answer className="contents">
      {controlsFor(CONTROLS, shown).map(([key, Control]) => (
        <Control key={key} setting={setting} />
      ))}
      {kept && (
        <p className="text-xs text-muted">
          What you wrote for another verdict or step will not be submitted. It comes back if you
          change back.
        </p>
      )}
    </div>
  );
}
