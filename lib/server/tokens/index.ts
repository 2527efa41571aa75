export { createProjectToken, createToken } from './create-token';
export { listProjectTokens, listTokens } from './list-tokens';
export { revokeProjectToken, revokeToken } from './revoke-token';
