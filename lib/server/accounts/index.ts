export { acceptLink } from './accept-link';
export { startSingleSignOn } from './connect-ticket';
export { getLink } from './links';
export {
  inviteMember,
  issueReset,
  listMembers,
  removeMember,
  revokeInvitation,
  setMemberRoles,
} from './members';
export { getAccount, getSignInMethods, updateAccount } from './own-account';
export { changePassword, getReset, resetPassword } from './passwords';
export {
  createProjectToken,
  createToken,
  listProjectTokens,
  listTokens,
  revokeProjectToken,
  revokeToken,
} from './tokens';
