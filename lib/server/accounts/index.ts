export { acceptLink } from './accept-link';
export { getAccount } from './get-account';
export { getLink } from './get-link';
export { changePassword } from './change-password';
export { getReset, resetPassword } from './reset-password';
