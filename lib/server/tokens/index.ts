export { createProjectToken, createToken } from './create-token';
export { listTokens } from './list-tokens';
export { revokeToken } from './revoke-token';
