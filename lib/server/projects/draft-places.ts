import type { DraftSubject, ProjectDraft, RulingDraft } from '@/lib/core/api/drafts';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { currentGuideline } from '../labels/current-guideline';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import type { DraftPlace } from '../platform/drafts';
import { latestConstraints } from './current-constraints';

const STARTS: { [S in DraftSubject]: (ctx: ProjectContext) => Promise<ProjectDraft<S>> } = {
  async guideline({ db, project }) {
    const { version, text, taxonomy } = await currentGuideline(db, project.id);
    return { baseVersion: version, text, taxonomy, note: '' };
  },
  async constraints({ db, project }) {
    const { revision, text } = await latestConstraints(db, project.id);
    return { basedOn: revision, text };
  },
  'policy-document': () => Promise.resolve({ text: '' }),
};

export async function projectPlace<S extends DraftSubject>(
  ctx: ProjectContext,
  subject: S,
): Promise<DraftPlace<ProjectDraft<S>>> {
  return { subject, start: await STARTS[subject](ctx) };
}

export function rulingPlace(run: Pick<Row.Run, 'id' | 'digest'>): DraftPlace<RulingDraft> {
  const start = { answer: emptyDraft(), rationale: '' };
  return { subject: `ruling:${run.digest}`, runId: run.id, start };
}
