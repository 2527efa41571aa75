/**
 * The operations that the web process runs itself, so that they never wait for a task process.
 * Every other operation is a task. List one here only if its work is bounded whatever the size of
 * the run and the project, or if it calls `leaveWebProcess` before the part that is not.
 */
export const QUICK_OPERATIONS: ReadonlySet<string> = new Set(
  [
    // Signing in, and what every page starts with.
    'account.get account.getSignInMethods account.update account.changePassword',
    'account.resetPassword link.get link.accept reset.get project.list project.create project.get',
    'guideline.get guideline.confirm job.get job.cancel workers.get openapi.get',
    // Reading a run, a window at a time.
    'run.view run.context run.tags step.list step.outline step.get step.page labels.get',
    'step.patterns step.find run.successes openLabel.list question.list comments.get',
    // Reviewing and ruling.
    'queue.get assignment.get calibration.getOwn review.claim review.skip review.submit',
    'draft.save draft.get draft.saveForProject draft.saveOpenLabel draft.saveRuling comments.save',
    'openLabel.save sample.next dispute.claim dispute.hold ruling.submit',
    // Short lists of settings.
    'member.list token.list token.listForProject endpoint.list filter.list constraints.get',
    // Following an import or a live run.
    'import.create import.get live.open live.get live.watch',
    // Bytes that only pass through. An upload's body cannot be handed to another process.
    'image.get import.download release.download import.upload live.spans',
  ].flatMap((ids) => ids.split(' ')),
);
