/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // Puts each title in the head of its page's HTML instead of streaming it afterwards.
  htmlLimitedBots: /.*/,
  // Bundled, so that a packed build holds no symlinks into node_modules.
  transpilePackages: ['pg', '@prisma/client', '@aws-sdk/client-s3'],
  // `npm run typecheck` does this once, for the whole project.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  // Source maps double the size of a build and slow it, and a package ships none.
  experimental: { turbopackSourceMaps: process.env.NODE_ENV === 'development' },
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        // Invitation and reset links carry their token in the path.
        { key: 'Referrer-Policy', value: 'same-origin' },
        { key: 'X-DNS-Prefetch-Control', value: 'off' },
      ],
    },
  ],
};
