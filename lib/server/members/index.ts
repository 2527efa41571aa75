export { inviteMember } from './invite-member';
export { listMembers } from './list-members';
export { removeMember } from './remove-member';
export { revokeInvitation } from './revoke-invitation';
export { setMemberRoles } from './set-member-roles';
export { issueReset } from './issue-reset';
