import { plural } from './format';

/** The `person` of entries made by the command line or by the server itself. */
export const NO_PERSON = 'system';

/** Each action in the audit log as a phrase that follows a person's name. */
const PHRASES: Record<string, string> = {
  'run.open': 'opened the run, with its labels hidden',
  'labels.get': 'opened the run and saw its labels',
  'labels.open': 'chose to see labels, which ends blindness to them',
  'review.claim': 'took a run to review',
  'review.submit': 'submitted a review',
  'review.skip': 'skipped the run',
  'comments.save': 'saved their comments on the run',
  'draft.save': 'saved a draft',
  'draft.saveForProject': 'saved a draft',
  'draft.saveRuling': 'saved a draft of a ruling',
  'draft.saveOpenLabel': 'saved a draft of an open label',
  'openLabel.save': 'made or changed an open label',
  'openLabel.withdraw': 'withdrew their open label',
  'question.ask': 'asked a judge about the run',
  'question.cancel': 'cancelled a question to a judge',
  'dispute.claim': 'opened a dispute and saw its reviews',
  'dispute.hold': 'renewed or gave up the lease on a dispute',
  'dispute.requestReview': 'asked for another review',
  'dispute.cancelReview': 'withdrew the request for another review',
  'run.undoReopening': 'took the run back from adjudication',
  'ruling.submit': 'made or proposed a ruling',
  'ruling.confirm': 'confirmed a consensus ruling',
  'run.setExclusion': 'excluded or brought back the run',
  'run.reopen': 'sent the run to adjudication',
  'run.setPrecedent': 'pinned or unpinned a precedent',
  'unseenText.resolve': "kept or removed a label's unseen text",
  'runs.queue': 'queued runs',
  'runs.dequeue': 'took runs out of the queue',
  'runs.setExclusion': 'excluded or brought back runs',
  'runs.spotCheck': 'sent runs for a spot check',
  'runs.preview': 'previewed a bulk action',
  'runs.tag': 'added or removed a tag',
  'constraints.tryOnProject': 'tried constraints on every run',
  'filter.save': 'saved a filter',
  'filter.rename': 'renamed a saved filter',
  'filter.delete': 'deleted a saved filter',
  'batch.draw': 'drew a batch',
  'sample.draw': 'drew a random sample',
  'sample.enlarge': 'enlarged a random sample',
  'sample.stop': 'ended a random sample early',
  'sample.abandon': 'abandoned a random sample',
  'sample.skip': 'skipped a run in a random sample',
  'calibration.set': 'changed the calibration runs',
  'guideline.publish': 'published a guideline version',
  'guideline.confirm': 'confirmed reading the guideline',
  'policy.update': 'changed the policy',
  'project.create': 'created the project',
  'project.createDemo': 'created the demo project',
  'invitation.create': 'made an invitation',
  'invitation.revoke': 'withdrew an invitation',
  'link.accept': 'joined the project',
  'member.setRoles': "changed a member's roles",
  'member.remove': 'removed a member',
  'import.create': 'opened an import',
  'import.upload': 'uploaded a file',
  'import.preview': 'previewed an import',
  'import.start': 'started an import',
  'import.finish': 'finished an import',
  'import.undo': 'undid an import',
  'import.discard': 'discarded an import',
  'source.update': "changed a source's terms",
  'release.scan': 'scanned for secrets',
  'release.cut': 'started a release',
  'release.finish': 'finished a release',
  'policy.showLabels': 'showed the labels that a change of policy had held back',
  'release.withdraw': 'withdrew a release',
  'mask.remove': 'stopped masking a text in later releases',
  'replay.export': 'exported replays',
  'replay.disputes': 'exported the disputed runs to replay them',
  'replay.import': 'imported the outcomes of reruns',
  'evaluation.start': 'started an evaluation',
  'evaluation.delete': 'deleted an evaluation',
  'release.compare': 'compared two releases',
  'run.fill': 'filled in missing facts from an import',
  'constraints.save': 'saved the constraints',
  'constraints.validate': 'checked unsaved constraints',
  'constraints.try': 'tried constraints on a run',
  'constraints.propose': 'asked a model to propose constraints',
  'diagnoses.estimate': 'estimated the cost of a diagnosis',
  'diagnoses.start': 'started a diagnosis',
  'diagnoses.resume': 'resumed a diagnosis',
  'diagnoses.setArrival': 'chose how new runs are diagnosed',
  'diagnoses.show': 'opened the table of diagnoses',
  'diagnosis.open': "opened a run's diagnosis",
  'mode.show': 'opened the failure modes of hidden runs',
  'mode.rename': 'renamed a failure mode',
  'mode.merge': 'merged failure modes, or undid a merge',
  'mode.remove': 'deleted a failure mode',
  'mode.moveRuns': 'changed which runs are in a failure mode',
  'mode.draftConstraint': 'drafted a constraint from a failure mode',
  'mode.askModel': 'asked a model to sort runs into failure modes',
  'judge.save': 'set up or changed a judge',
  'judge.openTrial': "opened a judge's answers on a few runs",
  'judge.remove': 'removed a judge',
  'member.issueReset': 'made a password reset link for a member',
  'account.resetPassword': "had their password set through a lead's reset link",
  'account.update': 'changed their name or e-mail address',
  'agent.takeRun': 'had their agent read the run',
  'agent.submit': "stored their agent's diagnosis",
  'token.createForProject': 'made a project token',
  'token.revoke': 'revoked a token',
  'token.revokeForProject': 'revoked a project token',
  'dualReview.start': 'started dual review',
  'project.update': 'renamed, archived or restored the project',
  'live.open': 'opened a live run',
  'live.append': 'sent steps of a live run',
  'live.spans': 'sent spans of live runs',
  'live.close': 'closed a live run',
  'live.closeSilent': 'closed a live run that had gone silent',
  'live.supersede': 'excluded the run, since more of it arrived',
  'live.watch': 'saw the warnings of live runs, which ends blindness to them',
  'import.supersede': 'imported a corrected reading of stored runs',
  'import.unblind': "asked to see an import's labels",
  'release.unblind': "asked to see a release's labels",
  'job.cancel': 'cancelled a job',
};

/** Hidden unless asked for, since one review or import makes dozens. */
export const ROUTINE_ACTIONS = [
  'comments.save',
  'draft.save',
  'draft.saveForProject',
  'draft.saveRuling',
  'dispute.hold',
  'runs.preview',
  'diagnoses.estimate',
  'import.upload',
  'constraints.validate',
  'live.append',
  'live.spans',
];

type Detail = Record<string, unknown>;

/** More exact phrases, for actions whose detail says which of several things happened. */
const PHRASES_BY_DETAIL: Record<string, (detail: Detail) => string | false> = {
  'review.submit': ({ version }) => Number(version) > 1 && 'revised a review',
  'ruling.confirm': ({ unconfirmed }) =>
    unconfirmed === true && 'let their own proposal stand, with nobody left to confirm it',
  'run.setExclusion': ({ excluded }) => (excluded ? 'excluded the run' : 'brought the run back'),
  'runs.setExclusion': ({ excluded }) => (excluded ? 'excluded runs' : 'brought runs back'),
  'run.setPrecedent': ({ pinned }) => (pinned ? 'pinned a precedent' : 'unpinned a precedent'),
  'run.reopen': ({ referral }) =>
    referral === 'spot_check' ? 'sent the run for a spot check' : 'reopened the ruling',
  'labels.open': ({ what, runs }) =>
    `chose to see the labels of ${plural(Number(runs), 'run')}` +
    (what === 'This panel' ? '' : ` (${String(what).replace(/^Th\w+ /, '')})`),
};

/**
 * Details that are not shown: internal ids, what the phrase already says, and `labels`, which would
 * reveal labels on runs that the reader may still review.
 */
const HIDDEN_DETAILS = new Set(
  'import job digest evaluation bulk labels what excluded pinned referral unconfirmed was liveRun liveRuns'.split(
    ' ',
  ),
);

export function actionPhrase(action: string, detail?: Detail): string {
  const phrase =
    (detail && PHRASES_BY_DETAIL[action]?.(detail)) || (PHRASES[action] ?? `did ${action}`);
  return detail?.bulk ? `${phrase}, including this run` : phrase;
}

function valueText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value === null) return 'none';
  if (Array.isArray(value)) return value.map(valueText).join(', ') || 'none';
  return typeof value === 'object' ? `(${detailText({ ...value })})` : String(value);
}

/** "seed: 7", or for a value whose old one is under `was`, "reviewers: from 2 to 3". */
export function detailText(detail: Detail): string {
  const was = (detail.was ?? {}) as Detail;
  const text = (key: string, value: unknown): string =>
    key in was ? `from ${valueText(was[key])} to ${valueText(value)}` : valueText(value);
  return Object.entries(detail)
    .filter(([key]) => !HIDDEN_DETAILS.has(key) && !(key === 'runs' && 'what' in detail))
    .map(([key, value]) => `${key.replace(/[A-Z]/g, ' $&').toLowerCase()}: ${text(key, value)}`)
    .join('; ');
}

export const AUDIT_ACTIONS = Object.keys(PHRASES);
