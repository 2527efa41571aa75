import { z } from 'zod';
import { contract, done, memberRoleSchema } from './contract';

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@]+@[^\s@]+$/, 'This is not an e-mail address');
export const passwordSchema = z.string().min(10, 'Use at least 10 characters').max(1000);
export const personNameSchema = z.string().trim().min(1, 'Give a name').max(100);

const onLink = z.object({ token: z.string().max(200) });

export const getAccount = contract({
  id: 'account.get',
  route: 'GET /me',
  summary: 'Who is signed in',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({
    id: z.string(),
    name: z.string(),
    email: z.string(),
    isOperator: z.boolean(),
  }),
});

export const getSignInMethods = contract({
  id: 'account.getSignInMethods',
  route: 'GET /me/sign-in-methods',
  summary: 'Whether your account has a password, and whether it uses single sign-on',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({
    password: z.boolean(),
    singleSignOn: z.boolean(),
    /** The provider has vouched for the address, which therefore cannot be changed by hand. */
    addressFromProvider: z.boolean(),
  }),
});

export const updateAccount = contract({
  id: 'account.update',
  route: 'PATCH /me',
  summary: 'Change your name or, with your password, your e-mail address. Not open to tokens',
  permission: 'signedIn',
  input: z.object({
    name: personNameSchema.optional(),
    email: emailSchema.optional(),
    /** Your password, when the address changes. */
    current: z.string().max(1000).default(''),
  }),
  output: getAccount.output,
});

export const startSingleSignOn = contract({
  id: 'account.startSingleSignOn',
  route: 'POST /me/single-sign-on',
  summary: 'Confirm your password before you connect single sign-on. Not open to tokens',
  permission: 'signedIn',
  input: z.object({ current: z.string().max(1000).default('') }),
  output: z.object({ ticket: z.string() }),
});

export const getLink = contract({
  id: 'link.get',
  route: 'GET /links/{token}',
  summary: 'What a set-up or invitation link offers',
  permission: 'public',
  input: onLink,
  output: z.object({
    kind: z.enum(['setup', 'invite']),
    projectName: z.string().nullable(),
    roles: z.array(memberRoleSchema),
    email: z.string().nullable(),
    /** The address of whoever is signed in already. */
    signedInAs: z.string().nullable(),
  }),
});

export const acceptLink = contract({
  id: 'link.accept',
  route: 'POST /links/{token}',
  summary: 'Use a set-up or invitation link, with a new account or the one signed in',
  permission: 'public',
  input: onLink.extend({
    account: z
      .object({ name: personNameSchema, email: emailSchema, password: passwordSchema })
      .optional(),
  }),
  output: z.object({ project: z.string().nullable() }),
});

export const changePassword = contract({
  id: 'account.changePassword',
  route: 'PUT /me/password',
  summary: 'Change your password, which ends all your sign-ins. Not open to tokens',
  permission: 'signedIn',
  input: z.object({ current: z.string().max(1000), password: passwordSchema }),
  output: done,
});

export const getReset = contract({
  id: 'reset.get',
  route: 'GET /resets/{token}',
  summary: 'Whose password a reset link sets',
  permission: 'public',
  input: onLink,
  output: z.object({ email: z.string() }),
});

export const resetPassword = contract({
  id: 'account.resetPassword',
  route: 'POST /resets/{token}',
  summary: "Set a password with a reset link, which ends the account's sign-ins and tokens",
  permission: 'public',
  input: onLink.extend({ password: passwordSchema }),
  output: done,
});
