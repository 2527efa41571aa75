import { z } from 'zod';
import { contract, done, inProject } from './contract';

const name = z.string().trim().min(1, 'Name the token after what will use it').max(100);
/** The only time that the token itself is shown. */
const issued = z.object({ id: z.string(), token: z.string() });

export const listTokens = contract({
  id: 'token.list',
  route: 'GET /me/tokens',
  summary: 'Your tokens, personal and for projects',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({
    items: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        /** The slug, on a project token. */
        project: z.string().nullable(),
        createdAt: z.string(),
        lastUsedAt: z.string().nullable(),
      }),
    ),
  }),
});

export const createToken = contract({
  id: 'token.create',
  route: 'POST /me/tokens',
  summary: 'Make a token with your permissions and your blindness. Not open to tokens',
  permission: 'signedIn',
  input: z.object({ name }),
  output: issued,
});

export const createProjectToken = contract({
  id: 'token.createForProject',
  route: 'POST /projects/{project}/tokens',
  summary: 'Make a token that can only send live runs to this project. Not open to tokens',
  permission: 'manage',
  input: inProject.extend({ name }),
  output: issued,
});

export const revokeToken = contract({
  id: 'token.revoke',
  route: 'DELETE /me/tokens/{id}',
  summary: 'Revoke one of your tokens',
  permission: 'signedIn',
  input: z.object({ id: z.string().max(100) }),
  output: done,
});
