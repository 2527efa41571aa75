import type { S3, S3ServiceException } from '@aws-sdk/client-s3';
import { Refusal } from '@/lib/core/errors';
import { errorCode } from '../system-error';

export const TIMEOUT_MS = 60_000;

/** The SDK is large, so it is loaded on first use. It finds the credentials by itself. */
async function createClient(): Promise<S3> {
  const { env } = process;
  // The SDK's notice about its future Node versions would break the log's one JSON object a line.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const region = env.AWS_REGION || 'us-east-1';
  const agent = { maxSockets: Infinity };
  return new (await import('@aws-sdk/client-s3')).S3({
    region,
    endpoint: env.FAULTLINE_S3_ENDPOINT || `https://s3.${region}.amazonaws.com`,
    forcePathStyle: true,
    defaultsMode: 'legacy',
    // The SDK's own three tries are over in a fraction of a second, and a failure ends a whole job.
    maxAttempts: Number(env.AWS_MAX_ATTEMPTS) || 8,
    // Many S3-compatible stores refuse the SDK's own checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      requestTimeout: TIMEOUT_MS,
      throwOnRequestTimeout: true,
      socketTimeout: TIMEOUT_MS,
      httpAgent: agent,
      httpsAgent: agent,
    },
  });
}

let client: Promise<S3> | undefined;
export const s3 = (): Promise<S3> => (client ??= createClient());

/** What the operator should look at, for each error that trying again does not mend. */
const CAUSES: Record<string, string> = {
  CredentialsProviderError:
    'the server found no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give it a profile or a role',
  InvalidAccessKeyId: 'it does not know the access key. Check AWS_ACCESS_KEY_ID',
  SignatureDoesNotMatch: 'the secret key is wrong. Check AWS_SECRET_ACCESS_KEY',
  InvalidToken: 'the session token is wrong. Check AWS_SESSION_TOKEN',
  ExpiredToken: 'the session token has expired. Renew AWS_SESSION_TOKEN',
  NoSuchBucket: 'it has no such bucket. Check FAULTLINE_S3_BUCKET',
  PermanentRedirect: 'the bucket is in another region. Check AWS_REGION',
  AuthorizationHeaderMalformed: 'the bucket is in another region. Check AWS_REGION',
};

type Action = 'GetObject' | 'PutObject' | 'DeleteObject' | 'ListBucket';

/** The permission that Amazon says was lacking. Other stores do not say. */
export function deniedAction(error: Error): string | undefined {
  return /not authorized to perform: ([\w-]+:\w+)/.exec(error.message)?.[1];
}

/** For `.catch()`. It never passes on the store's own words, which name accounts and roles. */
export function refusing(action: Action): (error: S3ServiceException) => never {
  return (error) => {
    const cause =
      error.name === 'AccessDenied'
        ? `the server's credentials are not allowed ${deniedAction(error) ?? `s3:${action}`}. Check their policy and the bucket's`
        : CAUSES[error.name];
    throw new Refusal(
      'unavailable',
      cause
        ? `The file store cannot be used (${error.name}). For the operator: ${cause}.`
        : `The file store is not working (${errorCode(error) ?? error.name}). Try again in a moment, or ask the operator to check the S3 settings.`,
    );
  };
}
