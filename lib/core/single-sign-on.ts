// What the browser and the server share about single sign-on.

/** What a person brings to single sign-on, apart from what their provider says. */
export interface SsoProof {
  /** The token of an invitation's link. */
  invitation?: string;
  /** From `POST /me/single-sign-on`: they gave their password, to connect their account. */
  ticket?: string;
  /** The page on which they began, to which they return if the provider gives no sign-in. */
  from?: string;
}

/** This cookie carries the proof, as a query string, while the browser is at the provider. */
export const SSO_PROOF = { cookie: 'faultline.sso-proof', seconds: 15 * 60 };

const REFUSALS = {
  NotInvited:
    'You signed in with your provider, but no invitation names your verified e-mail address. Ask a lead for one, and open its link.',
  NotVerified:
    'Your provider did not confirm your e-mail address, so Faultline cannot go by it. If you are new, open your invitation link and continue from there. If you have an account, sign in with your password and connect single sign-on on your account page.',
  NoAddress:
    'Your provider sent no e-mail address. Ask a lead for an invitation that names yours, and open its link.',
  AddressTaken:
    'That e-mail address has an account. If it is yours, sign in with your password and connect single sign-on on your account page. Otherwise ask the operator to recover it and change its address.',
  AddressInvited:
    'Another invitation names your e-mail address. Open the link of that one first, or ask the lead for it.',
  OtherAddress:
    'This invitation is for another e-mail address than yours. Ask the lead for one that names the address you sign in with.',
  OtherAccount:
    'That sign-in at your provider belongs to another Faultline account. Sign out of your provider, and try again as yourself.',
  Cancelled: 'Single sign-on was cancelled, or your provider did not allow it.',
  TicketLapsed: 'Your account was not connected. Start again from your account page.',
};

export type SsoRefusal = keyof typeof REFUSALS;

/** The words for the `error` that a failed single sign-on leaves in a page's address. */
export function ssoFailure(error: string | undefined): string | undefined {
  if (!error) return undefined;
  if (Object.hasOwn(REFUSALS, error)) return REFUSALS[error as SsoRefusal];
  return "Single sign-on failed. Try again, or tell the operator: the server's log has the cause.";
}
