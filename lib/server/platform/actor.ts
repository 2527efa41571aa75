export interface UserActor {
  kind: 'user';
  id: string;
  name: string;
  email: string;
  isOperator: boolean;
  /** Set when they came by API token. A project token names its one project. */
  token?: { id: string; projectId: number | null };
}

/** Whoever calls an operation. The operator is the command line, which holds the database's key. */
export type Actor = UserActor | { kind: 'operator' } | { kind: 'anonymous' };

export const OPERATOR: Actor = { kind: 'operator' };
export const ANONYMOUS: Actor = { kind: 'anonymous' };

export function userActor(user: Omit<UserActor, 'kind'>): UserActor {
  const { id, name, email, isOperator, token } = user;
  return { kind: 'user', id, name, email, isOperator, token };
}
