export { acceptLink } from './accept-link';
export { getAccount, getSignInMethods } from './get-account';
export { getLink } from './get-link';
export { changePassword } from './change-password';
export { getReset, resetPassword } from './reset-password';
export { updateAccount } from './update-account';
