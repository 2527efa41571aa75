import { errorMessage } from '@/lib/core/errors';
import { errorCode } from '../system-error';

/** What to do about a failure, by a pattern of its code and message. The first that fits is given. */
const ADVICE: [RegExp, string][] = [
  [
    /^(SELF_SIGNED_CERT_IN_CHAIN|DEPTH_ZERO_SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER))/,
    "Its certificate comes from an authority that is not trusted here. Unlike psql, Faultline checks it even with sslmode=require. Download the provider's CA certificate, and end the address with ?sslmode=verify-full&sslrootcert=/PATH/ca.pem. To encrypt without checking who answers, end it with ?sslmode=no-verify instead.",
  ],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID/,
    "Its certificate is for another host name. Put a name from the certificate in the address. If the authority is this database's alone, you can check only that: end the address with ?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/PATH/ca.pem.",
  ],
  [
    /^CERT_(HAS_EXPIRED|NOT_YET_VALID)/,
    "Check this machine's clock. Then renew the server's certificate, or download the provider's current CA certificate for sslrootcert.",
  ],
  [
    /does not support SSL/,
    'The address asks for TLS, and the server offers none. Turn TLS on there or, on a network that you trust, set sslmode=disable in the address.',
  ],
  [
    /pg_hba\.conf.*no encryption|(SSL|TLS).* required|connection is insecure/,
    "The server refuses this connection without TLS. End the address with ?sslmode=verify-full, and add &sslrootcert=/PATH/ca.pem if the provider has its own CA certificate. If it is still refused, allow this machine in the server's pg_hba.conf.",
  ],
  [
    /certificate required|valid client certificate/,
    'Add sslcert=/PATH/client.pem&sslkey=/PATH/client.key to the address.',
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*(open|read)\b|requires specifying a CA/,
    'The sslrootcert, sslcert and sslkey in the address must name files that this user can read.',
  ],
  [
    /unsupported startup parameter/,
    'A pooler refuses start-up options. Take them out of the address, and unset PGOPTIONS.',
  ],
  [
    /authentication failed|no such (user|database)|does not exist/,
    "Check the address's user, password and database name.",
  ],
];

/** Why the address in the variable `setting` gave no connection, and what to do about it. */
export function connectionAdvice(setting: string, error: unknown): string {
  const code = errorCode(error) ?? '';
  const cause = (errorMessage(error) || code).replace(/\.$/, '');
  const advice =
    ADVICE.find(([pattern]) => pattern.test(`${code} ${cause}`))?.[1] ??
    (setting === 'DATABASE_URL'
      ? 'Check that it is running, or unset DATABASE_URL to use a private one.'
      : 'Check that it is running, and that this machine may connect to it.');
  return `Cannot reach the database in ${setting}: ${cause}. ${advice}`;
}
