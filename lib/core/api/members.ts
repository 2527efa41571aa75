import { z } from 'zod';
import { emailSchema } from './accounts';
import { contract, done, inProject, memberRoleSchema } from './contract';

const roles = z.array(memberRoleSchema).min(1, 'Choose at least one role').max(3);
const onMember = inProject.extend({ user: z.string().max(100) });

export const listMembers = contract({
  id: 'member.list',
  route: 'GET /projects/{project}/members',
  summary: 'The members, and the invitations that have not been used',
  permission: 'manage',
  input: inProject,
  output: z.object({
    items: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        email: z.string(),
        roles: z.array(memberRoleSchema),
        isYou: z.boolean(),
      }),
    ),
    invitations: z.array(
      z.object({
        id: z.string(),
        email: z.string().nullable(),
        roles: z.array(memberRoleSchema),
        expiresAt: z.string(),
      }),
    ),
  }),
});

export const inviteMember = contract({
  id: 'invitation.create',
  route: 'POST /projects/{project}/invitations',
  summary: 'Make a link with which one person can join',
  permission: 'manage',
  input: inProject.extend({ roles, email: emailSchema.optional() }),
  output: z.object({ id: z.string(), path: z.string(), expiresAt: z.string() }),
});

export const revokeInvitation = contract({
  id: 'invitation.revoke',
  route: 'DELETE /projects/{project}/invitations/{invitation}',
  summary: 'Withdraw an invitation',
  permission: 'manage',
  input: inProject.extend({ invitation: z.string().max(100) }),
  output: done,
  whenArchived: true,
});

export const setMemberRoles = contract({
  id: 'member.setRoles',
  route: 'PUT /projects/{project}/members/{user}',
  summary: "Set a member's roles",
  permission: 'manage',
  input: onMember.extend({ roles }),
  output: done,
  whenArchived: true,
});

export const removeMember = contract({
  id: 'member.remove',
  route: 'DELETE /projects/{project}/members/{user}',
  summary: 'Remove a member at once. Their reviews and rulings stay',
  permission: 'manage',
  input: onMember,
  output: done,
  whenArchived: true,
});

export const issueReset = contract({
  id: 'member.issueReset',
  route: 'POST /projects/{project}/members/{user}/reset',
  summary: 'Make a link with which a member sets a new password',
  permission: 'manage',
  input: onMember,
  output: z.object({ path: z.string(), expiresAt: z.string() }),
});
