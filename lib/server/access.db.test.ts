import { beforeAll, describe, expect, it } from 'vitest';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { attempt, isRead } from '@/test/support/sample-input';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { ANONYMOUS, type Actor } from './platform/context';
import { db } from './platform/db';
import { ALL_OPERATIONS } from './serve/all-operations';

const WHO = [
  'anonymous',
  'outsider',
  'project token',
  'agent token',
  'annotator',
  'adjudicator',
  'lead',
] as const;
type Who = (typeof WHO)[number];

/**
 * Who may call what, written by hand from the roles in docs/protocol.md. It takes nothing from the
 * contracts, so a wrong permission on one fails here, and a new operation fails until it is listed.
 */
const TABLE: [who: readonly Who[], operations: string][] = [
  [WHO, 'link.get link.accept reset.get account.resetPassword openapi.get'],
  // Anyone with an account looks after it.
  [
    ['outsider', 'annotator', 'adjudicator', 'lead'],
    `account.get account.update account.changePassword account.getSignInMethods
     account.startSingleSignOn token.list token.create token.revoke project.list workers.get`,
  ],
  // Every member reads the guideline and the runs' steps, and comments on them.
  [
    ['annotator', 'adjudicator', 'lead'],
    `project.get guideline.get guideline.confirm image.get comments.get comments.save
     run.view run.context run.successes run.compare question.list question.ask question.cancel
     step.get step.list step.page step.outline step.patterns step.find`,
  ],
  // Annotators review, and see their own reviews.
  [
    ['annotator'],
    `queue.get assignment.get draft.save calibration.getOwn
     review.claim review.skip review.submit review.listOwn`,
  ],
  // Adjudicators alone rule.
  [
    ['adjudicator'],
    `dispute.list dispute.claim dispute.hold dispute.requestReview dispute.cancelReview
     draft.saveRuling ruling.submit ruling.confirm`,
  ],
  // They and leads read labels, agreement and the dashboard, and exclude, reopen and pin runs.
  [
    ['adjudicator', 'lead'],
    `runs.list runs.facets labels.get labels.open diagnosis.open dashboard.get project.state
     openLabel.list openLabel.save openLabel.withdraw draft.saveOpenLabel
     diagnoses.list diagnoses.download diagnoses.show
     tasks.list tasks.download tasks.parting versions.compare versions.download starts.get
     agreement.get agreement.overview agreement.breakdown agreement.classes agreement.pairs
     run.setExclusion runs.setExclusion run.reopen run.undoReopening runs.spotCheck run.setPrecedent`,
  ],
  // Leads import, manage, release and evaluate.
  [
    ['lead'],
    `import.create import.upload import.preview import.start import.discard import.get import.list
     import.listFiles import.download import.unblind import.previewUndo import.undo
     source.list source.update job.get job.cancel live.list live.get live.watch
     project.create project.createDemo project.update project.delete audit.list
     member.list member.setRoles member.remove member.issueReset invitation.create invitation.revoke
     token.listForProject token.createForProject token.revokeForProject
     policy.preview policy.update policy.showLabels guideline.publish draft.get draft.saveForProject
     review.listSkips batch.list batch.preview batch.draw runs.queue runs.dequeue
     calibration.get calibration.listRuns calibration.set agreement.reviewers
     constraints.get constraints.save constraints.validate constraints.runs constraints.try
     constraints.tryOnProject constraints.projectTrial constraints.downloadTrial constraints.showTrial
     constraints.propose constraints.proposal unseenText.list unseenText.resolve
     release.preview release.scan release.getScan release.cut release.list release.get
     release.download release.unblind release.compare release.withdraw mask.remove
     diagnoses.status diagnoses.estimate diagnoses.start diagnoses.resume diagnoses.setArrival
     replay.list replay.download replay.repairs replay.export replay.disputes replay.import
     evaluation.methods evaluation.fields evaluation.estimate evaluation.start evaluation.list evaluation.get
     evaluation.download evaluation.predictions evaluation.misses evaluation.delete`,
  ],
  // Whoever opens the runs table groups, tags and downloads runs, and saves filters.
  [
    ['adjudicator', 'lead'],
    `runs.keys runs.groups runs.downloadGroups runs.download runs.tag run.tags
     filter.list filter.save filter.rename filter.delete`,
  ],
  [['lead'], 'dualReview.preview dualReview.start'],
  // Leads set up judges, and whoever reads labels compares them.
  [['lead'], 'judge.list judge.save judge.remove judge.openTrial'],
  [['adjudicator', 'lead'], 'diagnoses.accuracy'],
  // Leads draw samples, and whoever reads labels can label them and see the shares.
  [['lead'], 'sample.draw sample.enlarge sample.stop sample.abandon'],
  [['adjudicator', 'lead'], 'shares.get shares.open sample.next sample.skip'],
  // Whoever reads labels reads and edits failure modes. Leads alone ask a model or draft a constraint.
  [
    ['adjudicator', 'lead'],
    'mode.list mode.get mode.brief mode.show mode.rename mode.merge mode.remove mode.moveRuns',
  ],
  [['lead'], 'mode.modelStatus mode.askModel mode.draftConstraint'],
  // Endpoints are the operator's, and none of these is the operator.
  [[], 'endpoint.list endpoint.create endpoint.update endpoint.remove'],
  // A project's token sends live runs, and does nothing else.
  [['project token', 'lead'], 'live.open live.append live.close live.spans'],
  // An agent's token reads runs and submits diagnoses, and does nothing else.
  [
    ['agent token', 'lead'],
    'agent.briefing agent.listRuns agent.takeRun agent.getRun agent.submit',
  ],
];
const LISTED = TABLE.flatMap(([who, ids]) => ids.split(/\s+/).map((id) => [id, who] as const));
const ALLOWED = new Map(LISTED);

let actors: Record<Who, Actor>;
let known: Record<string, unknown>;

beforeAll(async () => {
  const campaign = await smallCampaign();
  const { project, lead, a, b, judge, target } = campaign;
  await campaign.review(a, decisive(2));
  await campaign.review(b, decisive(6));
  actors = {
    anonymous: ANONYMOUS,
    outsider: await seedMember(project),
    'project token': { ...lead, token: { id: 'token', projectId: project.id } },
    'agent token': { ...lead, token: { id: 'token', projectId: project.id, purpose: 'agent' } },
    annotator: a,
    adjudicator: judge,
    lead,
  };
  known = { ...KNOWN_FIELDS, ...target, user: (await seedMember(project, 'annotator')).id };
});

describe('every operation, as every kind of caller', () => {
  it('is in the table once', () => {
    const ids = ALL_OPERATIONS.map(({ contract }) => contract.id);
    expect(LISTED.map(([id]) => id).sort()).toEqual(ids.sort());
  });

  it.each(ALL_OPERATIONS.map((operation) => [operation.contract.id, operation] as const))(
    '%s admits exactly those whom the table names',
    async (id, operation) => {
      const admitted: Who[] = [];
      let entries = await db().auditEntry.count();
      for (const who of WHO) {
        const { code, text } = await attempt(operation, actors[who], known);
        const turnedAway =
          ['unauthenticated', 'forbidden'].includes(code) || /no project/.test(text);
        if (!turnedAway) admitted.push(who);

        const before = entries;
        entries = await db().auditEntry.count();
        if (turnedAway) expect(entries, who).toBe(before);
        if (code === 'ok' && !isRead(operation)) expect(entries, who).toBeGreaterThan(before);
      }
      expect(admitted).toEqual(ALLOWED.get(id));
    },
  );

  it('has its own id and its own route', () => {
    const shape = (route: string) => route.replace(/\{\w+\}/g, '{}');
    const contracts = ALL_OPERATIONS.map((operation) => operation.contract);
    expect(new Set(contracts.map(({ id }) => id)).size).toBe(contracts.length);
    expect(new Set(contracts.map(({ route }) => shape(route))).size).toBe(contracts.length);
  });

  it('checks a project permission whenever its route names a project', () => {
    const unchecked = ALL_OPERATIONS.filter(
      ({ contract }) =>
        contract.route.includes('{project}') &&
        ['public', 'signedIn'].includes(contract.permission),
    );
    expect(unchecked.map(({ contract }) => contract.id)).toEqual([]);
  });

  it('lets a member with no particular role change only their comments, questions and place in the guideline', () => {
    const writes = ALL_OPERATIONS.filter(
      (each) => each.contract.permission === 'read' && !isRead(each),
    );
    expect(writes.map(({ contract }) => contract.route).sort()).toEqual([
      'POST /projects/{project}/guideline/confirmation',
      'POST /projects/{project}/runs/{run}/questions',
      'POST /projects/{project}/runs/{run}/questions/{job}/cancel',
      'PUT /projects/{project}/runs/{run}/comments',
    ]);
  });
});
