export { getDashboard } from './dashboard';
export {
  getAgreement,
  getAgreementBreakdown,
  getAgreementOverview,
  getClassConfusion,
  getReviewerAgreement,
  listAgreementPairs,
} from './reports';
