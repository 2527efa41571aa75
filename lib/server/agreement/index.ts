export { getAgreement } from './get-agreement';
export { getAgreementBreakdown } from './get-agreement-breakdown';
export { getAgreementOverview } from './get-agreement-overview';
export { getClassConfusion } from './get-class-confusion';
export { getReviewerAgreement } from './get-reviewer-agreement';
export { listAgreementPairs } from './list-agreement-pairs';
